package main

import "github.com/spf13/cobra"

func newRemoteCommand() *cobra.Command { return &cobra.Command{Use: "remote"} }
