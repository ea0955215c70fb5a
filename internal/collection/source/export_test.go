package source

// These are for the tests outside the package.
var (
	WriteTree, Names, WantText, Must = writeTree, names, wantText, must
	ErrEarlierReport                 = errEarlierReport
)
