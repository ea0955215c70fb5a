package journal

import "compendium/contracts"

// Papers returns each set of scholarly works that the run has read, the earliest first.
func Papers(run Run) ([]contracts.Papers, error) {
	var all []contracts.Papers
	for _, key := range run.Keys(contracts.StagePapers) {
		papers, err := Output[contracts.Papers](run, key)
		if err != nil {
			return nil, err
		}
		all = append(all, papers)
	}
	return all, nil
}
