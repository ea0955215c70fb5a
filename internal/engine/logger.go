package engine

import (
	"fmt"

	"go.temporal.io/server/common/log"
	"go.temporal.io/server/common/log/tag"
)

// silentLogger drops the server's logs. The server counts on Fatal and Panic not
// returning: with the stock silent logger, a failed start ends in a nil pointer.
type silentLogger struct{ log.Logger }

var serverLogger = silentLogger{log.NewNoopLogger()}

func (l silentLogger) Panic(message string, tags ...tag.Tag) { l.Fatal(message, tags...) }

func (silentLogger) Fatal(message string, tags ...tag.Tag) {
	for _, t := range tags {
		message += fmt.Sprintf(" %s=%v", t.Key(), t.Value())
	}
	panic(fatalError(message))
}

type fatalError string

func (e fatalError) Error() string { return string(e) }

// recoverFatal turns a fatal log during start-up into an error.
func recoverFatal(err *error) {
	switch cause := recover().(type) {
	case nil:
	case fatalError:
		*err = cause
	default:
		panic(cause)
	}
}
