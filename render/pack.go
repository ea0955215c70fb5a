package render

import "compendium/render/internal/seal"

// Packed is one format as a single file, to send to somebody.
type Packed struct {
	Name     string
	Data     []byte
	Warnings []string
}

// Pack returns a format as one file that is named after base. OKF, being a folder, is zipped.
func (l *Loaded) Pack(base string, format Format, opts Options) (Packed, error) {
	out, err := l.build(format, opts)
	packed := Packed{Name: format.Path(base), Data: out.file, Warnings: out.warnings}
	switch {
	case err != nil:
	case format == HTML:
		packed.Name, packed.Data = base+".html", out.folder["index.html"]
	case format == OKF:
		packed.Data, err = seal.Zip(packed.Name+"/", out.folder, l.Compendium.GeneratedAt)
		packed.Name += ".zip"
	}
	return packed, err
}
