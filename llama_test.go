package compendium_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"compendium"
	"compendium/contracts"
	"compendium/internal/model"
	"compendium/internal/model/backends"
	"compendium/internal/model/profile"
	"compendium/internal/testenv"
)

// A real llama-server runs a model that knows no language. That shows that our
// requests and schemas are accepted, and what becomes of rubbish; it says
// nothing about the quality of any real model.
func TestRubbishFromARealLlamaServerIsNeverPublished(t *testing.T) {
	program := testenv.Program(t, "llama-server")
	l := newLab(t, script{})
	write(t, l.path("tiny.gguf"), tinyModel())
	port := testenv.FreePort(t)
	testenv.Start(t, exec.Command(program, "-m", l.path("tiny.gguf"), "--host", "127.0.0.1", "--port", port,
		"-c", "32768", "-t", "1", "--seed", "1", "--chat-template", "chatml", "--offline"))
	l.env["COMPENDIUM_LOCAL_URL"] = "http://127.0.0.1:" + port + "/v1"
	testenv.WaitFor(t, "llama-server", func() bool {
		response, err := http.Get("http://127.0.0.1:" + port + "/health")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	l.Profile, l.Sources = "local", []string{"testdata/handbook"}

	env, _ := profile.LoadEnvironment(l.Getenv, "")
	connection, err := env.Connect("local")
	if err != nil {
		t.Fatal(err)
	}
	for _, agent := range contracts.ResearchAgents() {
		reply, err := backends.Open(connection).Submit(t.Context(), model.NewRequest(connection.Profile, agent, "{}"))
		if err != nil || reply.Usage == nil || reply.Status == model.Completed && !json.Valid([]byte(reply.Text)) {
			t.Errorf("%s: reply = %+v, %v", agent.Name, reply, err)
		}
	}
	wantSlotsToShareOneContext(t, connection)
	for contextTokens, want := range map[int]string{8192: "", 40_000: "limits.context_tokens"} {
		l.useProfile(fmt.Sprintf("extends: local\nlimits: {context_tokens: %d}", contextTokens))
		checks, err := compendium.CheckProfile(t.Context(), "mine", l.Runtime)
		if err != nil || len(checks) != 5 || !strings.Contains(checks[2].Problem, want) || (checks[2].Problem == "") != (want == "") || checks[3].Problem == "" {
			t.Errorf("with %d tokens, profile check = %+v, %v", contextTokens, checks, err)
		}
	}
	l.Profile = "local"

	write(t, l.path("plan.yaml"), "topic: Backups\nsections:\n  - title: Backup schedule\n  - title: Restore drills\n")
	for name, planFile := range map[string]string{"own plan": "", "our plan": l.path("plan.yaml")} {
		l.Output, l.PlanFile = l.path(name), planFile
		result, err := compendium.Create(t.Context(), "Backups", l.Config)
		stopped, ok := errors.AsType[*compendium.StoppedError](err)
		if !ok || !stopped.Stops.Has(contracts.StopNoEvidence, contracts.StopExhausted) || exists(l.Output+".okf") || result.Cost.Calls == 0 {
			t.Errorf("%s: result = %+v, %v", name, result, err)
		}
		t.Logf("%s: %d calls, %+v\n%v", name, result.Cost.Calls, result.Findings, err)
	}
}

// wantSlotsToShareOneContext sends two requests that fit only one at a time.
func wantSlotsToShareOneContext(t *testing.T, connection model.Connection) {
	kinds := make(chan model.Kind)
	for _, letter := range []string{"a", "b"} {
		go func() {
			request := model.NewRequest(connection.Profile, contracts.Planner, strings.Repeat(letter, 16_000))
			_, err := backends.Open(connection).Submit(t.Context(), request)
			kinds <- model.KindOf(err)
		}()
	}
	// The server may also serve them in turn.
	for range 2 {
		if kind := <-kinds; kind != "" && kind != model.Busy {
			t.Errorf("a request that would fit alone is %s", kind)
		}
	}
}

// tinyModel is a one-layer model in GGUF whose every prediction is the same:
// mostly letters, with enough quotes and brackets that a reply soon ends.
func tinyModel() string {
	const width, bytesAt = 32, 3
	tokens := []string{"<unk>", "<s>", "</s>"}
	types := []int32{2, 3, 3}
	for b := range 256 {
		tokens, types = append(tokens, fmt.Sprintf("<0x%02X>", b)), append(types, 6)
	}
	tokens, types = append(tokens, "▁"), append(types, 1)
	embedding, output := make([]float32, width*len(tokens)), make([]float32, width*len(tokens))
	for token := range tokens {
		embedding[token*width], output[token*width] = 1, -2
		if b := rune(token - bytesAt); b >= 'a' && b <= 'z' || strings.ContainsRune(`"{},]`, b) {
			output[token*width] = 0
		}
		// A schema gives the longest list only in words, so the model must tend to close its lists.
		if token-bytesAt == ']' {
			output[token*width] = 0.2
		}
	}
	ones := make([]float32, width)
	for i := range ones {
		ones[i] = 1
	}

	var g gguf
	for name, value := range map[string]uint32{"context_length": 32768, "embedding_length": width, "block_count": 1, "feed_forward_length": width, "attention.head_count": 1} {
		put(g.key("llama."+name, ggufUint32), value)
	}
	put(g.key("llama.attention.layer_norm_rms_epsilon", ggufFloat32), float32(1e-5))
	putText(g.key("general.architecture", ggufString), "llama")
	putText(g.key("tokenizer.ggml.model", ggufString), "llama")
	put(g.array("tokenizer.ggml.scores", ggufFloat32, len(tokens)), make([]float32, len(tokens)))
	put(g.array("tokenizer.ggml.token_type", ggufInt32, len(tokens)), types)
	putText(g.array("tokenizer.ggml.tokens", ggufString, len(tokens)), tokens...)
	g.tensor("token_embd", embedding, width, uint64(len(tokens)))
	g.tensor("output", output, width, uint64(len(tokens)))
	for _, name := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		g.tensor(name, ones, width)
	}
	for _, name := range strings.Fields("attn_q attn_k attn_v attn_output ffn_gate ffn_up ffn_down") {
		g.tensor("blk.0."+name, make([]float32, width*width), width, width)
	}
	return g.String()
}

const ggufUint32, ggufInt32, ggufFloat32, ggufString, ggufArray uint32 = 4, 5, 6, 8, 9

type gguf struct {
	keys, tensors             uint64
	metadata, layout, weights bytes.Buffer
}

func (g *gguf) key(name string, kind uint32) *bytes.Buffer {
	g.keys++
	putText(&g.metadata, name)
	put(&g.metadata, kind)
	return &g.metadata
}

func (g *gguf) array(name string, kind uint32, n int) *bytes.Buffer {
	put(g.key(name, ggufArray), kind)
	put(&g.metadata, uint64(n))
	return &g.metadata
}

func (g *gguf) tensor(name string, values []float32, dimensions ...uint64) {
	g.tensors++
	putText(&g.layout, name+".weight")
	put(&g.layout, uint32(len(dimensions)))
	put(&g.layout, dimensions)
	put(&g.layout, uint32(0)) // 32-bit floats
	put(&g.layout, uint64(g.weights.Len()))
	put(&g.weights, values)
}

func (g *gguf) String() string {
	const version, alignment = 3, 32
	file := bytes.NewBufferString("GGUF")
	put(file, uint32(version))
	put(file, []uint64{g.tensors, g.keys})
	file.WriteString(g.metadata.String() + g.layout.String())
	file.Write(make([]byte, (alignment-file.Len()%alignment)%alignment))
	return file.String() + g.weights.String()
}

func put[T any](out *bytes.Buffer, value T) {
	if err := binary.Write(out, binary.LittleEndian, value); err != nil {
		panic(err)
	}
}

func putText(out *bytes.Buffer, texts ...string) {
	for _, text := range texts {
		put(out, uint64(len(text)))
		out.WriteString(text)
	}
}
