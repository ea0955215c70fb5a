package writing

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"slices"
	"strconv"
	"strings"

	"compendium/contracts"
	"compendium/internal/base/text"
	"compendium/internal/evidence/grounding"
	"compendium/ledger"
)

const longestFormula = 300

// conversions are the numbers that a formula may use without a source: for
// averages, percentages, and units of time and size.
var conversions = []float64{1, 2, 3, 4, 7, 8, 10, 12, 24, 52, 60, 100, 365, 1e3, 1024, 3600, 1e6, 1e9}

var timesHundred = text.Pattern(`[*×]\s*100(?:\.0+)?(?:[^\d.,]|$)|(?:^|[^\d.,])100(?:\.0+)?\s*[*×]`)

// checkCalculation says what is wrong with a calculation, or is "". Its formula
// must be over the evidence's figures, and the one new figure in its text must be the result.
func checkCalculation(sentence contracts.Sentence, evidence []string) string {
	if ledger.HasLink(sentence.Text) {
		return grounding.Unfounded("sentence", sentence.Text, evidence)
	}
	result, operands, err := evaluate(sentence.Formula)
	if err != nil {
		return "its formula cannot be evaluated: " + err.Error()
	}
	var figures []ledger.Quantity
	for _, voucher := range evidence {
		figures = append(figures, ledger.Quantities(voucher)...)
	}
	sourced, ofPercentages := 0, false
	for _, operand := range operands {
		ofPercentages = ofPercentages || slices.ContainsFunc(figures, func(q ledger.Quantity) bool { return q.Unit == "%" && spells(operand, q, 0) })
		switch {
		case slices.ContainsFunc(figures, func(q ledger.Quantity) bool { return spells(operand, q, 0) }):
			sourced++
		case !slices.Contains(conversions, operand):
			return fmt.Sprintf("its formula uses %v, which the findings that it names lack", operand)
		}
	}
	if sourced == 0 || len(operands) < 2 {
		return "its formula works nothing out from the findings' figures"
	}
	rest, stated := sentence.Text, false
	for _, q := range slices.Backward(ledger.Quantities(sentence.Text)) {
		value := result
		if q.Unit == "%" && !ofPercentages {
			// A ratio of plain figures has one reading: 20 / 100 is 20%, and never 0.2%.
			if q.Unit = ""; !timesHundred().MatchString(sentence.Formula) {
				value *= 100
			}
		}
		if spells(value, q, q.Precision/2) {
			rest, stated = rest[:q.Start]+rest[q.End:], true
		}
	}
	if !stated {
		return fmt.Sprintf("its formula gives %.6g, which its text does not say in digits", result)
	}
	return grounding.Unfounded("sentence", rest, evidence)
}

// spells reports whether a number of a formula is a written figure, give or take slack.
// The formula may count in millions where the text says "million", or have 0.2 for 20%.
func spells(number float64, q ledger.Quantity, slack float64) bool {
	scales := []float64{1}
	if q.Scale > 1 {
		scales = append(scales, q.Scale)
	}
	if q.Unit == "%" {
		scales = append(scales, 100)
	}
	return slices.ContainsFunc(scales, func(scale float64) bool {
		// A fall is written without its sign.
		return math.Abs(math.Abs(number*scale)-math.Abs(q.Value)) <= slack+1e-9*math.Abs(q.Value)
	})
}

// evaluate returns the value of arithmetic on plain numbers, and those numbers.
func evaluate(formula string) (result float64, operands []float64, err error) {
	// A writer may add the result after an equals sign.
	formula, _, _ = strings.Cut(formula, "=")
	formula = strings.NewReplacer("×", "*", "÷", "/", "−", "-", ",", "").Replace(formula)
	if strings.TrimSpace(formula) == "" || len(formula) > longestFormula {
		return 0, nil, fmt.Errorf("it must have from 1 to %d characters", longestFormula)
	}
	errSyntax := errors.New("it may hold only plain numbers, + - * / and brackets")
	var value func(ast.Expr) float64
	value = func(expr ast.Expr) float64 {
		switch e := expr.(type) {
		case *ast.ParenExpr:
			return value(e.X)
		case *ast.BasicLit:
			if n, bad := strconv.ParseFloat(e.Value, 64); bad == nil {
				operands = append(operands, n)
				return n
			}
		case *ast.UnaryExpr:
			if e.Op == token.SUB {
				return -value(e.X)
			}
		case *ast.BinaryExpr:
			switch x, y := value(e.X), value(e.Y); e.Op {
			case token.ADD:
				return x + y
			case token.SUB:
				return x - y
			case token.MUL:
				return x * y
			case token.QUO:
				return x / y
			}
		}
		err = errSyntax
		return 0
	}
	// Go would read the rest of a formula with these as a comment.
	expr, bad := parser.ParseExpr(formula)
	if bad != nil || strings.Contains(formula, "//") || strings.Contains(formula, "/*") {
		return 0, nil, errSyntax
	}
	if result = value(expr); err == nil && (math.IsNaN(result) || math.IsInf(result, 0)) {
		err = errors.New("it divides by zero")
	}
	return result, operands, err
}
