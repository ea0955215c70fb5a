package source

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

func TestJSON(t *testing.T) {
	d := wantBody(t, "a.json", `{"title":"Harbour","ships":[{"name":"Tug","fee":5.10,"owner":{"town":"Hull"}},{"name":"Barge | B","id":12345678901234567890,"fee":null}],
		"status":"ok","tags":["a","b"],"none":[],"rules":{"text":"<b>Pay</b> first.","steps":[["x"],{"y":{"z":true}}]}}`,
		"title: Harbour\nstatus: ok\ntags: a; b\nnone: (empty)\n# ships\nname | fee | owner › town | id (header)\nTug | 5.10 | Hull | @record 1\nBarge \\| B | null | | 12345678901234567890 @record 2\n"+
			"# rules\ntext: <b>Pay</b> first.\n# rules › steps\nx\n# rules › steps › item 2 › y\nz: true")
	if d.Title+d.Status != "a.json" || !strings.Contains(d.AsPlainText(), `"status":"ok"`) {
		t.Errorf("got %+v", d)
	}
	wantBody(t, "a.json", "{\"a\":1}\n{\"a\":2}\n", "a\n1 @record 1\n2 @record 2")
	for data, reason := range map[string]string{"{\n\"a\": 1,\n}": "broken JSON on line", "[1": "broken JSON", "{}": "no text", "": "no text", strings.Repeat("[", 100): "nested more than 64"} {
		_, err := Read(t.Context(), "a.json", []byte(data))
		wantUnreadable(t, err, reason)
	}
}

func TestJSONInAFolderIsReadUnlessItIsSettingsOrSecret(t *testing.T) {
	const records = `[{"secretary":"Ada","author":"Bo"}]`
	corpus, skipped := loadTree(t, map[string]string{
		"staff.json": records, "note.json": `{"text":"The tide turns at noon."}`, "package-lock.json": records, "tsconfig.app.json": records, "s.csl.json": records, "ports.json": `{"web":80}`,
		"account.json": `[{"client_secret":"x"}]`, "env.json": `[{"name":"API_KEY","value":"x"}]`, "db.json": `[{"url":"postgres://a:b@db.example/x"}]`, "credentials.json": records,
		"named.json": `{"token":"x"}`, "r.research.json": records, "r.research.trace-closure.json": records, "r.costs.json": records, ".hidden.json": records,
	}, "d/named.json")
	wantText(t, names(corpus), "d/named.json, d/note.json, d/staff.json")
	wantText(t, strings.NewReplacer("data or code that may hold a ", "", "JSON that is ", "", " or a large dump", "", "d/", "", ".json", "").Replace(skipped),
		"account: secret\ncredentials: secret\ndb: secret\nenv: secret\npackage-lock: settings\nports: settings\ns.csl: settings\ntsconfig.app: settings\n")
}

func TestSecretsInDataAndNotebooksAreNotReadUnasked(t *testing.T) {
	cell := func(code string) string {
		return `{"cells":[{"cell_type":"code","source":[` + strconv.Quote(code) + `]}]}`
	}
	corpus, skipped := loadTree(t, map[string]string{
		"a.json": `[{"pass":"x"}]`, "b.json": `[{"SHOP_KEY":"x"}]`, "c.json": `[{"url":"https://example.org/?access_token=x"}]`,
		"d.ipynb": cell(`Client("sk-proj-0123456789abcdefghij")`), "e.ipynb": cell(`os.environ["DB_PASSWORD"] = "hushhush"`), "f.ipynb": cell(`connect("postgres://a:b@db.example/x")`),
		"plain.json":  `[{"compass":"N","Turkey":1,"url":"https://example.org/?id=3&utm_source=a#b"}]`,
		"plain.ipynb": cell(`api_key = os.environ["API_KEY"]; sort_key = "created"; eos_token = "<|end|>"; css = "sk-toggleable__content"`),
	})
	wantText(t, fmt.Sprint(names(corpus), " ", strings.Count(skipped, "may hold a secret")), "d/plain.ipynb, d/plain.json 6")
}

func TestNotebook(t *testing.T) {
	d := wantBody(t, "a.ipynb", `{"nbformat":4,"cells":[{"cell_type":"markdown","source":["# Tides\n","\n","It is ~~low~~ high."]},
		{"cell_type":"code","source":"show(x)","outputs":[{"output_type":"stream","text":["4 m\n"]},{"data":{"image/png":"AAAA","text/plain":"<Figure>"}},
		{"data":{"text/html":"<table><tr><th>Tide<th>m<tr><td>Neap<td>2</table>","text/plain":"Tide m"}},{"data":{"text/html":"<script>a</script>","text/plain":"A widget","application/json":{"a":1}}},
		{"ename":"KeyError","evalue":"y","traceback":["long"]}]}]}`,
		"# Tides @cell 1\nIt is high. @cell 1\n` show(x) @cell 2\n` 4 m @cell 2, output\n[picture] @cell 2, output\nTide | m (header) @cell 2, output\nNeap | 2 @cell 2, output\n"+
			"` A widget @cell 2, output\n` KeyError: y @cell 2, output")
	wantText(t, d.Title, "Tides")
	_, err := Read(t.Context(), "a.ipynb", []byte(`{"worksheets":[]}`))
	wantUnreadable(t, err, "older than format 4")
}
