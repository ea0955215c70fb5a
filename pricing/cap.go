package pricing

import (
	"fmt"
	"strings"

	"github.com/shopspring/decimal"
)

// Cap is a limit on spending. The zero Cap is unset, and stands for the default.
type Cap struct {
	usd       decimal.Decimal
	set, none bool
}

// NoCap allows any spending.
var NoCap = Cap{set: true, none: true}

// DefaultCap is the cap of a run that names none, recoveries included.
var DefaultCap = Dollars(5)

// Dollars returns a cap of usd.
func Dollars(usd float64) Cap { return CapAt(decimal.NewFromFloat(usd)) }

// CapAt returns a cap of exactly usd.
func CapAt(usd decimal.Decimal) Cap { return Cap{usd: usd, set: true} }

// IsZero reports whether the cap is unset.
func (c Cap) IsZero() bool { return !c.set }

// Or returns c, or fallback if c is unset.
func (c Cap) Or(fallback Cap) Cap {
	if c.set {
		return c
	}
	return fallback
}

// USD returns the limit, or false if there is none.
func (c Cap) USD() (decimal.Decimal, bool) {
	c = c.Or(DefaultCap)
	return c.usd, !c.none
}

// Allows reports whether total is within the cap.
func (c Cap) Allows(total decimal.Decimal) bool {
	limit, limited := c.USD()
	return !limited || total.LessThanOrEqual(limit)
}

// String is an amount such as "2.5", or "none", or empty if unset.
func (c Cap) String() string {
	switch {
	case c.none:
		return "none"
	case c.set:
		return c.usd.String()
	}
	return ""
}

// MarshalText implements [encoding.TextMarshaler].
func (c Cap) MarshalText() ([]byte, error) { return []byte(c.Or(DefaultCap).String()), nil }

// UnmarshalText reads "none" or an amount in USD, such as "2.50" or "$2.50".
func (c *Cap) UnmarshalText(text []byte) error {
	s := strings.TrimPrefix(strings.TrimSpace(string(text)), "$")
	if strings.EqualFold(s, "none") {
		*c = NoCap
		return nil
	}
	usd, err := decimal.NewFromString(s)
	// An exponent could ask for a number with billions of digits.
	if err != nil || usd.IsNegative() || strings.ContainsAny(s, "eE") {
		return fmt.Errorf("%q is not an amount in USD, such as 2.50, or \"none\"", text)
	}
	*c = CapAt(usd)
	return nil
}
