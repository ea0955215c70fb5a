package compendium

import (
	"context"

	"compendium/internal/run"
	"compendium/wiki"
)

// SyncProfile returns the profile with which [Compile] should do what a sync needs: the
// configuration's, or else the one that compiled the wiki. It fails, with nothing changed,
// if that profile cannot be used, and so belongs in [wiki.SyncOptions.Check].
func SyncProfile(ctx context.Context, needed wiki.Recompile, config CompileConfig) (name string, err error) {
	_, err = config.direct(func(options run.Options) (_ *run.Outcome, err error) {
		name, err = config.order(needed.Files).SyncProfile(ctx, needed, options)
		return nil, err
	})
	return name, err
}
