package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"compendium"
	"compendium/audit"
	"compendium/library"
	"compendium/search"
	"compendium/wiki"
)

const (
	exitFailed   = 1
	exitUsage    = 2
	exitStopped  = 3
	exitProblems = 4
)

const exitCodeHelp = `Exit codes:
  0  done
  1  failed
  2  wrong usage or configuration; nothing was spent or written
  3  stopped with the work saved: replies or approval needed, cap reached, provider down
  4  a check found problems`

// exitError gives an error an exit code other than exitFailed.
type exitError struct {
	code int
	error
}

func (e exitError) Unwrap() error { return e.error }

func usageError(err error) error { return exitError{exitUsage, err} }

// wrongUsage are the errors that mean wrong usage in any command.
var wrongUsage = []error{wiki.ErrInvalid, search.ErrInvalid, library.ErrNotLibrary, library.ErrNoEntry, audit.ErrOptions}

// usageIf makes err wrong usage if it is one of some refusals, which have left everything as it was.
func usageIf(err error, refusals ...error) error {
	if isAny(err, refusals...) {
		return usageError(err)
	}
	return err
}

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

// errProblems ends a check that has already printed what it found.
var errProblems = errors.New("problems found")

// execute runs the command line and returns the exit code.
func execute(ctx context.Context, root *cobra.Command) int {
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		// Cobra checks these after this hook, too late to count as wrong usage.
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errProblems):
		return exitProblems
	case !started:
		fmt.Fprintf(root.ErrOrStderr(), "compendium: %s\nSee: %s --help\n", printable(err.Error()), cmd.CommandPath())
		return exitUsage
	case ctx.Err() != nil && errors.Is(err, context.Canceled) && exitCode(err) != exitStopped:
		err = errors.New("interrupted")
	}
	fmt.Fprintf(root.ErrOrStderr(), "compendium: %s\n", printable(err.Error()))
	return exitCode(err)
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	if errors.As(err, new(*compendium.ConfigError)) || isAny(err, wrongUsage...) {
		return exitUsage
	}
	if errors.As(err, new(*compendium.RefusedError)) || errors.As(err, new(*wiki.LintError)) {
		return exitProblems
	}
	if stopped, ok := errors.AsType[*compendium.StoppedError](err); ok && !stopped.Failed() {
		return exitStopped
	}
	return exitFailed
}
