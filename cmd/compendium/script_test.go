package main

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// programs are on the tests' PATH.
var programs = map[string]func(){"compendium": main}

func TestMain(m *testing.M) { testscript.Main(m, programs) }

// TestScripts runs each file in testdata/script as a terminal session.
func TestScripts(t *testing.T) {
	testscript.Run(t, withVariables(testscript.Params{Dir: scriptDir}, nil))
}

var scriptDir = filepath.Join("..", "..", "testdata", "script")

// runServedScript runs a script that needs a server, whose address is among the variables.
func runServedScript(t *testing.T, name string, variables map[string]string) {
	testscript.Run(t, withVariables(testscript.Params{Files: []string{filepath.Join(scriptDir, "served", name+".txtar")}}, variables))
}

func withVariables(params testscript.Params, variables map[string]string) testscript.Params {
	params.Cmds = map[string]func(*testscript.TestScript, bool, []string){"exits": exits}
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
		for name, value := range variables {
			env.Setenv(name, value)
		}
		return nil
	}
	return params
}

// exits is the script command "exits CODE PROGRAM ARGS…".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}
