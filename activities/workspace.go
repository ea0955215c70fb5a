package activities

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"compendium/contracts"
	"compendium/internal/base/recent"
	"compendium/internal/collection/source"
	"compendium/internal/collection/tables"
	"compendium/internal/find/literature"
	"compendium/internal/find/services"
	"compendium/internal/journal"
	"compendium/internal/review"
	"compendium/internal/run/supply"
	"compendium/internal/wiki/compile"
	"compendium/ledger"
)

// idleLife is how long a worker keeps a run's documents after it last worked on it.
const idleLife = 2 * time.Minute

// workspace is what the activities of one run share on one worker. All of it
// can be rebuilt from the run's files.
type workspace struct {
	journal     *journal.Journal
	fetcher     *source.Fetcher
	documents   func() (*collection, error)
	literature  func() (*literature.Reader, error)
	compilation *compile.Run
	// papers holds a *collection for each set of saved papers, so that it is indexed once.
	papers sync.Map
	// texts holds saved texts by their hashes, so that one in use is indexed once.
	texts recent.Cache[string, *ledger.Evidence]
	// missed is the URL of a document that was needed after its source had moved.
	missed atomic.Pointer[string]
	// lost holds the URLs of those that were needed after they alone had been deleted or spoilt.
	lost sync.Map
	// tables are those of the documents, once findTables has run.
	tables     tables.Set
	findTables sync.Once

	mu sync.Mutex
	// body is the report without its text. It cannot change once the sources have their ids.
	body *contracts.Compendium
	work *review.Work

	// These two belong to Activities.mu.
	users    int
	lastUsed time.Time
}

// begin opens a run, and checks that no later command has taken it over.
func (a *Activities) begin(ref Run, worker supply.Worker) (*stage, error) {
	w, err := a.workspace(ref, worker)
	if err != nil {
		return nil, err
	}
	s := &stage{workspace: w, worker: worker}
	if s.run, err = w.journal.Snapshot(); err == nil && s.run.Session != ref.Session {
		err = errors.New("a later command took over the run")
	}
	if err != nil {
		a.end(s)
		return nil, err
	}
	return s, nil
}

func (a *Activities) end(s *stage) {
	a.mu.Lock()
	defer a.mu.Unlock()
	s.users--
	s.lastUsed = time.Now()
}

func (a *Activities) workspace(ref Run, worker supply.Worker) (*workspace, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.open, func(_ Run, w *workspace) bool { return w.users == 0 && time.Since(w.lastUsed) > idleLife })
	// A new session starts afresh: a page that failed last time may load now.
	if a.open[ref] == nil {
		w, err := newWorkspace(ref, worker)
		if err != nil {
			return nil, err
		}
		a.open[ref] = w
	}
	a.open[ref].users++
	return a.open[ref], nil
}

func newWorkspace(ref Run, worker supply.Worker) (*workspace, error) {
	base := journal.Base(ref.Base)
	j, err := journal.Open(base)
	var run journal.Run
	if err == nil {
		run, err = j.Snapshot()
	}
	if errors.Is(err, fs.ErrNotExist) || err == nil && run.ID != ref.ID {
		host, _ := os.Hostname() // only for the message
		return nil, fmt.Errorf("the worker on %s does not see this run's %s; workers and clients must share the output folder, at the same path", host, base.State())
	}
	if err != nil {
		return nil, err
	}
	fetcher, err := source.NewFetcher(source.FetchOptions{AllowHosts: run.Request.AllowHosts})
	if err != nil {
		return nil, err
	}
	reader := sync.OnceValues(func() (*literature.Reader, error) {
		connections, err := services.ConnectScholarly(worker.Env.Variables)
		if err != nil {
			return nil, contracts.Stopf(contracts.StopDenied, "%v", err)
		}
		return literature.NewReader(connections, fetcher), nil
	})
	w := &workspace{journal: j, fetcher: fetcher, literature: reader}
	w.documents = sync.OnceValues(func() (*collection, error) { return w.openSources(run.Request, worker.Documents) })
	return w, nil
}
