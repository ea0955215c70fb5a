package display

import (
	"cmp"
	"testing"
)

func TestOnlyWhatIsClearlyRaisedOrLoweredIsSetSo(t *testing.T) {
	// An empty want leaves the text as it is written.
	for written, want := range map[string]string{
		"2^n and t_n":                        "2↑n| and t↓n|",
		"10^6 m^2, 5 mL^−1. 10^-3.5":         "10↑6| m↑2|, 5 mL↑−1|. 10↑-3.5|",
		"(x+a)^n = e^(2x), C_(i,j)":          "(x+a)↑n| = e↑2x|, C↓i,j|",
		"L_max, μ_eff, (x_1, x_2) and x_i^2": "L↓max|, μ↓eff|, (x↓1|, x↓2|) and x↓i|↑2|",
		"Ca^2+ and x^2+y^2":                  "Ca↑2+| and x↑2|+y↑2|",
		"Single parent^a as shown.^3,4 Next": "Single parent↑a| as shown.↑3,4| Next",
		"^aAll of the ^13C":                  "↑a|All of the ↑13|C",
		"snake_case, n_jobs, X_train, max_n, a_b_c, O_RDONLY, __x_y, T_co":                 "",
		"Open a_b.txt, docs/x_y or x_y/z, not https://a.example/?t_n=2^3 or a^b@c.example": "",
		"Use `x^y` or \\sum_i^n, react ^18.2, [^1], ^C and a ^ b":                          "",
		"z := x^y":                 "",
		"if (x^y) { return t_n; }": "",
		"2^32-1 or 2^heapBits":     "",
	} {
		scripts, rest := Scripts(written)
		got, spelled := "", ""
		for _, s := range scripts {
			got += s.Before + map[bool]string{true: "↑", false: "↓"}[s.IsRaised()] + s.Text + "|"
			spelled += s.Before + s.Open + s.Text + s.Close
		}
		if got+rest != cmp.Or(want, written) || spelled+rest != written {
			t.Errorf("%s is set as %s, and spelled %s", written, got+rest, spelled+rest)
		}
	}
}
