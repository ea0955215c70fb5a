package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
)

// wantsJSON reports whether the command was given --json, which [offerJSON] adds.
func wantsJSON(cmd *cobra.Command) bool { return isOn(cmd, "json") }

func isOn(cmd *cobra.Command, flag string) bool {
	on, _ := cmd.Flags().GetBool(flag) // a flag that the command lacks is off
	return on
}

func printJSON[T any](cmd *cobra.Command, result T) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// printText prints a result as it is, with no line end added.
func printText(cmd *cobra.Command, result string) error {
	_, err := io.WriteString(cmd.OutOrStdout(), printable(result))
	return err
}

func warn(cmd *cobra.Command, messages ...string) {
	for _, message := range messages {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: %s\n", printable(message))
	}
}

// printable keeps text from files and models from driving the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}
