package testenv_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestNoPublicPackageExposesAnInternalType(t *testing.T) {
	packages := map[string][]*ast.File{}
	err := filepath.WalkDir(filepath.Join("..", ".."), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case slices.Contains([]string{"internal", "cmd", "testdata", ".git"}, entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			var file *ast.File
			file, err = parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			packages[filepath.Dir(name)] = append(packages[filepath.Dir(name)], file)
		}
		return err
	})
	if err != nil || len(packages) == 0 {
		t.Fatalf("read %d packages: %v", len(packages), err)
	}
	for dir, files := range packages {
		for _, leak := range exposed(files) {
			t.Errorf("%s: %s; move it under internal, or give it a public type", dir, leak)
		}
	}
}

func TestEachWayOfExposingATypeIsSeen(t *testing.T) {
	for code, want := range map[string]int{
		"func F(x.T) {}":                  1,
		"func F() map[string][]*x.T":      1,
		"type A = x.T":                    1,
		"type A x.T":                      1,
		"type A struct{ F func(x.T) }":    1,
		"type A struct{ x.T }":            1,
		"type A interface{ M() x.T }":     1,
		"var V x.T":                       1,
		"var V = x.T{}":                   1,
		"type A int; func (*A) M(x.T) {}": 1,
		"type A struct{ b }; type b int; func (b) M(x.T) {}": 1,
		"func F() b; type b struct{ F x.T }":                 1,
		"type A struct{ f x.T }; func (A) m(x.T) {}":         0,
		"type b struct{ F x.T }; func (b) M(x.T) {}":         0,
		"func F() { var _ x.T }":                             0,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", `package p; import x "compendium/internal/y"; `+code, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		if got := exposed([]*ast.File{file}); len(got) != want {
			t.Errorf("%s: %q", code, got)
		}
	}
}

// part is a piece of a declaration that callers can see, with its file's names for internal packages.
type part struct {
	ast.Node
	internal map[string]bool
}

// exposed follows a package's exported names through its own declarations, and lists the internal names that they reach.
func exposed(files []*ast.File) (leaks []string) {
	parts, seen := partsOf(files), map[string]bool{}
	var follow func(name string)
	follow = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		for _, p := range parts[name] {
			var visit func(ast.Node) bool
			visitFields := func(list *ast.FieldList, all bool) {
				for _, field := range list.List {
					if all || field.Names == nil || slices.ContainsFunc(field.Names, (*ast.Ident).IsExported) {
						ast.Inspect(field.Type, visit)
					}
				}
			}
			visit = func(node ast.Node) bool {
				switch n := node.(type) {
				case *ast.StructType:
					visitFields(n.Fields, false)
				case *ast.FieldList:
					visitFields(n, true)
				case *ast.SelectorExpr:
					if pkg, ok := n.X.(*ast.Ident); ok && p.internal[pkg.Name] {
						leaks = append(leaks, name+" exposes "+pkg.Name+"."+n.Sel.Name)
					}
				case *ast.CompositeLit:
					ast.Inspect(n.Type, visit)
				case *ast.CallExpr:
					ast.Inspect(n.Fun, visit)
				case *ast.Ident:
					follow(n.Name)
				case *ast.BlockStmt:
				default:
					return true
				}
				return false
			}
			ast.Inspect(p.Node, visit)
		}
	}
	for name := range parts {
		if ast.IsExported(name) {
			follow(name)
		}
	}
	return leaks
}

// partsOf lists what gives each top-level name its type. A type's exported methods count as parts of it.
func partsOf(files []*ast.File) map[string][]part {
	parts := map[string][]part{}
	for _, file := range files {
		internal := map[string]bool{}
		for _, imported := range file.Imports {
			from := strings.Trim(imported.Path.Value, `"`)
			name := path.Base(from)
			if imported.Name != nil {
				name = imported.Name.Name
			}
			internal[name] = slices.Contains(strings.Split(from, "/"), "internal")
		}
		add := func(name *ast.Ident, node ast.Node) {
			parts[name.Name] = append(parts[name.Name], part{node, internal})
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.FuncDecl:
				if n.Recv == nil {
					add(n.Name, n.Type)
				} else if n.Name.IsExported() {
					add(firstName(n.Recv.List[0].Type), n.Type)
				}
			case *ast.TypeSpec:
				add(n.Name, n)
			case *ast.ValueSpec:
				for i, name := range n.Names {
					if n.Type != nil {
						add(name, n.Type)
					} else if n.Values != nil && !strings.HasPrefix(name.Name, "Err") { // a sentinel is a plain error
						add(name, n.Values[min(i, len(n.Values)-1)])
					}
				}
			default:
				return true
			}
			return false
		})
	}
	return parts
}

func firstName(receiver ast.Expr) *ast.Ident {
	for node := range ast.Preorder(receiver) {
		if name, ok := node.(*ast.Ident); ok {
			return name
		}
	}
	return nil
}
