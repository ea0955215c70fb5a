package figure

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

	"compendium/internal/base/text"
)

const longestFormula = 300

// takesRoot is the operator of root(ratio, n), which gives a compound rate of growth.
const takesRoot = token.XOR

// groupingComma matches a comma inside a number. One before the last digit or two parts root's arguments.
var groupingComma = text.Pattern(`(?:,(\d\d))?,(\d{3})`)

// term is a part of a formula: a number, or an operator with what it joins.
type term struct {
	op          token.Token
	left, right *term
	value       float64
	// step is the value of a number's last digit.
	step float64
	// meanings are what the term may stand for. With none, the formula makes no sense here.
	meanings []meaning
}

// parseFormula reads arithmetic on plain numbers, and works it out.
func parseFormula(formula string) (*term, error) {
	// A writer may add the result after an equals sign.
	formula, _, _ = strings.Cut(formula, "=")
	formula = groupingComma().ReplaceAllString(strings.NewReplacer("×", "*", "÷", "/", "−", "-").Replace(formula), "$1$2")
	if strings.TrimSpace(formula) == "" || len(formula) > longestFormula {
		return nil, fmt.Errorf("it must have from 1 to %d characters", longestFormula)
	}
	errSyntax := errors.New("it may hold only plain numbers, + - * /, brackets and root(ratio, years)")
	// Go would read the rest of a formula with these as a comment.
	expr, err := parser.ParseExpr(formula)
	if err != nil || strings.Contains(formula, "//") || strings.Contains(formula, "/*") {
		return nil, errSyntax
	}
	var read func(ast.Expr) *term
	read = func(expr ast.Expr) *term {
		switch e := expr.(type) {
		case *ast.ParenExpr:
			return read(e.X)
		case *ast.BasicLit:
			if value, bad := strconv.ParseFloat(e.Value, 64); bad == nil {
				_, fraction, _ := strings.Cut(e.Value, ".")
				return &term{value: value, step: math.Pow10(-len(fraction))}
			}
		case *ast.UnaryExpr:
			if t := read(e.X); e.Op == token.SUB && t.left == nil {
				return &term{value: -t.value, step: t.step}
			} else if e.Op == token.SUB {
				return &term{op: token.MUL, left: &term{value: -1}, right: t, value: -t.value}
			}
		case *ast.CallExpr:
			if name, _ := e.Fun.(*ast.Ident); name != nil && name.Name == "root" && len(e.Args) == 2 {
				t := &term{op: takesRoot, left: read(e.Args[0]), right: read(e.Args[1])}
				if t.value = math.Pow(t.left.value, 1/t.right.value); t.left.value > 0 && t.right.left == nil && t.right.value > 1 {
					return t
				}
			}
		case *ast.BinaryExpr:
			t := &term{op: e.Op, left: read(e.X), right: read(e.Y)}
			x, y := t.left.value, t.right.value
			if value, ok := map[token.Token]float64{token.ADD: x + y, token.SUB: x - y, token.MUL: x * y, token.QUO: x / y}[e.Op]; ok {
				if t.value = value; err == nil && (math.IsNaN(value) || math.IsInf(value, 0)) {
					err = errors.New("it divides by zero")
				}
				return t
			}
		}
		err = errSyntax
		return &term{}
	}
	result := read(expr)
	return result, err
}

// all returns the term's parts, each before what it is part of.
func (t *term) all() []*term {
	if t.left == nil {
		return []*term{t}
	}
	return append(slices.Concat(t.left.all(), t.right.all()), t)
}

// addends counts what a sum adds up.
func (t *term) addends() int {
	if t.op != token.ADD {
		return 1
	}
	return t.left.addends() + t.right.addends()
}
