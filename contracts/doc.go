// Package contracts holds the types that every other package agrees on: the
// finished [Compendium], each agent's input and output, the agents themselves,
// and profiles. The strict JSON Schemas sent to models are generated from these
// structs, so a field is declared once.
package contracts

// Version is the product's version. Release builds set it with the linker.
var Version = "0.2.0"
