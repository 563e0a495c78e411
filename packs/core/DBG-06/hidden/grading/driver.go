// The driver plays scripts against an engine whose workspace, cache and runner are in memory.
// It reads one script a line, and answers on descriptor 3 with what the script's "show" steps saw.
//
// Each job has one source, which is a word, and one output, which spells out all that it was made
// from: client(v2,schema(v1)). That text is also the job's key, but for a remark such as the "#a"
// of "v1#a", which only the key has. A command runs until the script ends it, and fails if its
// source starts with "typo".
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"sort"
	"strconv"
	"strings"
	"sync"

	"kiln/internal/artifact"
	"kiln/internal/engine"
	"kiln/internal/graph"
	"kiln/internal/plan"
)

type script struct {
	Jobs  []string // each is a name, its needs, and any of in=PATTERN, out=PATH, retries=N and sees=JOB
	Slots int
	Steps string // separated by semicolons
}

type gate struct {
	label string
	open  chan struct{}
}

type command struct {
	job    *plan.Job
	inputs string
	broken bool
	ctx    context.Context
}

type request struct {
	cancel context.CancelFunc
	state  string
	report engine.Report
}

type world struct {
	graph  *graph.Graph
	engine *engine.Engine

	mu       sync.Mutex
	sources  map[string]string
	files    map[string]string
	cache    map[artifact.Key]artifact.Set
	builds   map[string]*request
	running  map[*command]bool
	started  []string            // the inputs of each command
	heard    []string            // the job of each call of OnRun
	writes   []string            // writes under a running command, and starts on unsound inputs
	delayed  map[string]bool     // the next call with such a label stops at a gate
	stubborn map[string]bool     // these jobs' commands finish even when asked to stop
	sees     map[string][]string // the jobs whose outputs a job's patterns cover
	faulty   map[string]bool     // the next call with such a label fails
	forgets  bool                // the cache keeps nothing
	gates    []gate
	closed   bool
	seen     []any
}

const torn = "<half-written>"

// The methods from here to Fingerprint are called with the lock held.

func (w *world) wait(label string) {
	g := gate{label, make(chan struct{})}
	w.gates = append(w.gates, g)
	w.mu.Unlock()
	<-g.open
	w.mu.Lock()
}

func (w *world) linger(label string) {
	if w.delayed[label] {
		delete(w.delayed, label)
		w.wait(label)
	}
}

func (w *world) inputs(job *plan.Job, upstream []*plan.Job) string {
	parts := []string{w.sources[job.Name]}
	for _, other := range upstream {
		parts = append(parts, w.files[other.Name])
	}
	for _, other := range w.sees[job.Name] {
		parts = append(parts, w.files[other])
	}
	sort.Strings(parts[1:])
	return job.Name + "(" + strings.Join(parts, ",") + ")"
}

func (w *world) readable(job *plan.Job) (names []string) {
	for _, other := range w.graph.Upstream(job) {
		names = append(names, other.Name)
	}
	return append(names, w.sees[job.Name]...)
}

func (w *world) fails(label string) bool {
	defer delete(w.faulty, label)
	return w.faulty[label]
}

var remark = regexp.MustCompile(`#\w+`)

func (w *world) read(c *command) {
	c.inputs = w.inputs(c.job, w.graph.Upstream(c.job))
	c.broken = strings.HasPrefix(w.sources[c.job.Name], "typo")
}

// inspect notes what is wrong with the inputs of a command that is about to start.
func (w *world) inspect(job *plan.Job) {
	for _, name := range w.readable(job) {
		if w.files[name] == torn {
			w.writes = append(w.writes, job.Name+" on half of "+name)
		}
	}
	for _, other := range w.graph.Upstream(job) {
		for _, need := range w.graph.Upstream(other) {
			if !strings.Contains(w.files[other.Name], w.files[need.Name]) {
				w.writes = append(w.writes, job.Name+" with "+other.Name+" behind "+need.Name)
			}
		}
	}
}

func (w *world) write(name, text string) {
	for c := range w.running {
		for _, used := range append(w.readable(c.job), c.job.Name) {
			if used == name {
				w.writes = append(w.writes, name+" under "+c.job.Name)
			}
		}
	}
	w.files[name] = text
}

func (w *world) Fingerprint(job *plan.Job, upstream []*plan.Job) (artifact.Key, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	key := artifact.Key(w.inputs(job, upstream))
	w.linger("fingerprint " + job.Name)
	return key, nil
}

func (w *world) Capture(job *plan.Job) (artifact.Set, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.linger("capture " + job.Name)
	files := artifact.Set{}
	if text := w.files[job.Name]; text != "" {
		files[job.Outputs[0]] = artifact.File{Mode: 0o644, Data: []byte(text)}
	}
	return files, nil
}

func (w *world) Restore(job *plan.Job, files artifact.Set) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.write(job.Name, torn)
	w.linger("restore " + job.Name)
	if w.fails("restore " + job.Name) {
		return errors.New("the disk is full")
	}
	w.write(job.Name, string(files[job.Outputs[0]].Data))
	return nil
}

func jobOf(key artifact.Key) string {
	name, _, _ := strings.Cut(string(key), "(")
	return name
}

func (w *world) Get(key artifact.Key) (artifact.Set, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	files, ok := w.cache[key]
	w.linger("get " + jobOf(key))
	if w.forgets {
		return nil, false
	}
	return files, ok
}

func (w *world) Put(key artifact.Key, files artifact.Set) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.linger("put " + jobOf(key))
	w.cache[key] = files
}

func (w *world) Run(ctx context.Context, job *plan.Job) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	c := &command{job: job, ctx: ctx}
	w.read(c)
	w.inspect(job)
	w.started = append(w.started, c.inputs)
	w.write(job.Name, torn)
	w.running[c] = true
	w.wait("run " + job.Name)
	delete(w.running, c)
	if ctx.Err() != nil && !w.stubborn[job.Name] {
		return ctx.Err()
	}
	if w.fails("run "+job.Name) || c.broken {
		return errors.New("cannot compile " + c.inputs)
	}
	w.write(job.Name, remark.ReplaceAllString(c.inputs, ""))
	return nil
}

var (
	stacks = make([]byte, 4<<20)
	asleep = regexp.MustCompile(`^goroutine \d+ \[(chan |select|semacquire|sync\.)`)
)

// settle lends the lock until every other goroutine is blocked, so nothing depends on time.
func (w *world) settle() {
	w.mu.Unlock()
	defer w.mu.Lock()
	for tries, busy := 0, true; busy; tries++ {
		if tries == 1000 {
			fmt.Fprintln(os.Stderr, "the engine never comes to rest")
			os.Exit(1)
		}
		for i := 0; i < 20; i++ {
			runtime.Gosched()
		}
		busy = false
		for _, stack := range strings.Split(string(stacks[:runtime.Stack(stacks, true)]), "\n\n")[1:] {
			busy = busy || !asleep.MatchString(stack)
		}
	}
}

func (w *world) build(id string, targets []string) {
	ctx, cancel := context.WithCancel(context.Background())
	r := &request{cancel: cancel, state: "waiting"}
	w.builds[id] = r
	go func() {
		report, err := w.engine.Build(ctx, engine.Request{Targets: targets, KeepGoing: true})
		w.mu.Lock()
		defer w.mu.Unlock()
		switch r.report = report; {
		case err != nil:
			r.state = "error"
		case report.OK:
			r.state = "ok"
		default:
			r.state = "failed"
		}
	}()
	w.settle()
}

// pass opens the oldest gate with this label, if there is one.
func (w *world) pass(label string) {
	for i, g := range w.gates {
		if g.label == label {
			w.gates = append(w.gates[:i], w.gates[i+1:]...)
			close(g.open)
			w.settle()
			return
		}
	}
}

// drain opens gates, the newest first, until there are none.
func (w *world) drain() {
	w.delayed = map[string]bool{}
	for opened := 0; len(w.gates) > 0 && opened < 100; opened++ {
		last := len(w.gates) - 1
		close(w.gates[last].open)
		w.gates = w.gates[:last]
		w.settle()
	}
}

func sorted(list []string) []string {
	list = append([]string{}, list...)
	sort.Strings(list)
	return list
}

func (w *world) show(what string, args []string) any {
	switch what {
	case "running":
		var list []string
		for c := range w.running {
			if c.ctx.Err() != nil {
				list = append(list, "stopping "+c.inputs)
			} else {
				list = append(list, c.inputs)
			}
		}
		return sorted(list)
	case "started":
		return sorted(w.started)
	case "heard":
		return sorted(w.heard)
	case "writes":
		return sorted(w.writes)
	case "file":
		return w.files[args[0]]
	case "current": // for scripts where either of two outcomes keeps the promises
		order, err := w.graph.Order(args)
		must(err)
		job := order[len(order)-1]
		return w.files[job.Name] == w.inputs(job, w.graph.Upstream(job))
	case "build":
		return w.builds[args[0]].state
	case "status":
		return w.builds[args[0]].report.Jobs[args[1]].Status
	case "closed":
		return w.closed
	}
	panic("cannot show " + what)
}

func (w *world) step(verb string, args []string) {
	switch verb {
	case "edit":
		w.sources[args[0]] = args[1]
	case "remove":
		delete(w.files, args[0])
	case "stubborn":
		w.stubborn[args[0]] = true
	case "fail":
		w.faulty[strings.Join(args, " ")] = true
	case "forget":
		w.forgets = true
	case "reread":
		for c := range w.running {
			if c.job.Name == args[0] {
				w.read(c)
			}
		}
	case "delay":
		w.delayed[strings.Join(args, " ")] = true
	case "build":
		w.build(args[0], args[1:])
	case "prepare":
		w.build("", args)
		w.drain()
		w.started, w.heard = nil, nil
	case "cancel":
		w.builds[args[0]].cancel()
		w.settle()
	case "pass":
		w.pass(strings.Join(args, " "))
	case "drain":
		w.drain()
	case "close":
		go func() {
			w.engine.Close()
			w.mu.Lock()
			defer w.mu.Unlock()
			w.closed = true
		}()
		w.settle()
	case "show":
		w.seen = append(w.seen, w.show(args[0], args[1:]))
	default:
		panic("unknown step " + verb)
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func play(s script) []any {
	w := &world{
		sources: map[string]string{}, files: map[string]string{}, cache: map[artifact.Key]artifact.Set{},
		builds: map[string]*request{}, running: map[*command]bool{},
		delayed: map[string]bool{}, stubborn: map[string]bool{},
		sees: map[string][]string{}, faulty: map[string]bool{},
	}
	var jobs []*plan.Job
	for _, line := range s.Jobs {
		names := strings.Fields(line)
		name := names[0]
		w.sources[name] = "v0"
		job := &plan.Job{Name: name, Command: "make " + name, Pool: plan.DefaultPool,
			Slots: 1, Sources: []string{name + ".src"}, Outputs: []string{name + ".out"}}
		for _, word := range names[1:] {
			switch setting, value, _ := strings.Cut(word, "="); setting {
			case "in":
				job.Sources = append(job.Sources, value)
			case "out":
				job.Outputs[0] = value
			case "retries":
				job.Retries, _ = strconv.Atoi(value)
			case "sees":
				w.sees[name] = append(w.sees[name], value)
			default:
				job.Needs = append(job.Needs, word)
			}
		}
		jobs = append(jobs, job)
	}
	var err error
	w.graph, err = graph.New(jobs)
	must(err)
	w.engine, err = engine.New(engine.Options{
		Graph: w.graph, Pools: map[string]int{plan.DefaultPool: s.Slots}, Workspace: w, Cache: w, Runner: w,
		OnRun: func(run engine.Run) {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.heard = append(w.heard, run.Job)
		},
	})
	must(err)
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, step := range strings.Split(s.Steps, ";") {
		words := strings.Fields(step)
		w.step(words[0], words[1:])
	}
	return w.seen
}

func main() {
	// With one processor and no collector, a goroutine that looks blocked is waiting for the script.
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(-1)
	answers := json.NewEncoder(os.NewFile(3, "answers"))
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var s script
		must(json.Unmarshal(lines.Bytes(), &s))
		must(answers.Encode(play(s)))
	}
}
