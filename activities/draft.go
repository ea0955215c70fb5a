package activities

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"compendium/contracts"
	"compendium/internal/base/disk"
	"compendium/internal/evidence/checker"
	"compendium/internal/evidence/draft"
	"compendium/internal/journal"
)

// CheckDraft takes a draft's statements to their verdicts. What does not pass at the first look gets a second, at more evidence,
// and a third at the web or the literature if the user asked for that.
func (a *Activities) CheckDraft(ctx context.Context, in CheckInput) (out CheckResult, err error) {
	err = a.do(ctx, in.Run, &out.Outcome, func(s *stage) (err error) {
		file := draft.File{Cases: draft.Divide(s.run.Request.Draft)}
		for look := 1; err == nil && (look == 1 || file.IsOpen()); look++ {
			key := contracts.StageGather.Key().At(1, look)
			if err = derive(s, key, func() (draft.File, error) { return s.gather(ctx, key, file) }); err == nil {
				file, err = s.judgeDraft(ctx, key)
			}
		}
		if dir, cacheErr := disk.CacheDir(disk.Verdicts); err == nil && cacheErr == nil {
			disk.Trim(dir)
		}
		return err
	})
	return out, err
}

// mostOfDraft is how many statements are judged in one call, since each brings much evidence.
const mostOfDraft = 60

func (s *stage) judgeDraft(ctx context.Context, gathered contracts.Key) (draft.File, error) {
	file, err := journal.Output[draft.File](s.run, gathered)
	if err != nil {
		return file, err
	}
	var pending []checker.Statement
	for i, c := range file.Cases {
		if c.Verdict == "" && c.Heard.Verdict == "" {
			pending = append(pending, c.ForJudge(strconv.Itoa(i)))
		}
	}
	return judge(ctx, s, hearing[contracts.CheckerInput, contracts.DraftCheck, draft.File]{
		key: contracts.StageCheck.Key().At(1, gathered.Round), part: contracts.StageCheckPart, agent: contracts.DraftChecker,
		statements: pending, sources: file.Sources, most: mostOfDraft, read: checker.FromDraftChecker,
		input: func(call checker.Call, _ checker.Result, _ bool) contracts.CheckerInput {
			return call.CheckerInput(contracts.Subject{Topic: s.run.Request.Topic, Today: s.today()}, nil)
		},
		conclude: func(result checker.Result, _ contracts.DraftCheck, _ journal.Shown) (draft.File, error) {
			for i := range file.Cases {
				c := &file.Cases[i]
				if verdict, ok := result.On(strconv.Itoa(i)); ok {
					c.Heard = verdict
					s.remember(*c)
				}
				if c.Verdict == "" {
					c.Rule(gathered.Round, s.run.Request.Public())
				}
			}
			return file, nil
		},
	})
}

// verdictFile is where the cache keeps what this run's judge says of a statement in this very context and on this very evidence.
func (s *stage) verdictFile(c draft.Case) (string, error) {
	profile, agent := s.run.Profile, contracts.DraftChecker
	question := fmt.Appendln(nil, profile.Name, profile.Host(), profile.ModelFor(agent), agent.Instructions, c.Alone(), c.ForJudge("").Context)
	for _, p := range c.Passages {
		question = fmt.Appendln(question, p.ID)
	}
	dir, err := disk.CacheDir(disk.Verdicts)
	return filepath.Join(dir, disk.Digest(question)), err
}

func (s *stage) remember(c draft.Case) {
	verdict, _ := json.Marshal(c.Heard) // our own structs always encode
	if file, err := s.verdictFile(c); err == nil && !c.Heard.Unverified && c.Heard.Verdict != contracts.NotChecked && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = disk.WriteFile(file, verdict) // without it, the statement is only judged again
	}
}

func (s *stage) recall(c draft.Case) (verdict checker.Verdict) {
	file, err := s.verdictFile(c)
	if saved, _ := os.ReadFile(file); err != nil || json.Unmarshal(saved, &verdict) != nil { // no file is no JSON
		return checker.Verdict{}
	}
	disk.Touch(file)
	return verdict
}
