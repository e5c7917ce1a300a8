package main

import "github.com/spf13/cobra"

func newOpenCommand() *cobra.Command { return &cobra.Command{Use: "open"} }
