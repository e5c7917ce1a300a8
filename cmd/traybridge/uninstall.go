package main

import "github.com/spf13/cobra"

func newUninstallCommand() *cobra.Command { return &cobra.Command{Use: "uninstall"} }
