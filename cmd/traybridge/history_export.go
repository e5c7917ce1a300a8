package main

import "github.com/spf13/cobra"

func newHistoryExportCommand() *cobra.Command { return &cobra.Command{Use: "export"} }
