package engine_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"runtime/debug"
	"sort"
	"strconv"
	"strings"
	"sync"
	"testing"

	"kiln/internal/artifact"
	"kiln/internal/engine"
	"kiln/internal/graph"
	"kiln/internal/plan"
)

// A world is a workspace, a cache and a runner in memory, which checks the promises of
// docs/builds.md as it is used. Its calls stop at gates, and a test opens one gate at a time.
//
// Each job has one source, which is a version number, and one output, which spells out all that
// it was made from: lib(lib@2,gen(gen@1)). That text is also the job's key.
//
//	gen <- lib <- app     docs
//	           <- unit
type world struct {
	t      *testing.T
	graph  *graph.Graph
	engine *engine.Engine

	mu       sync.Mutex
	slots    map[string]int
	versions map[string]int
	newest   int
	broken   map[int]bool
	undone   bool // versions no longer rise with time
	files    map[string]string
	whole    map[string]string // what each file last held when it was whole
	undoable map[string]string // what it held before a stopped command finished anyway
	cache    map[artifact.Key]artifact.Set
	running  map[string]context.Context
	runs     map[string]int
	heard    map[string]int
	builds   []*request

	slow  func(label string) bool // which calls stop at a gate, besides commands
	coin  func() bool             // settles what a real system could do either way
	gates []*gate
	trace []string
	fault string
}

const torn = "<half-written>"

type gate struct {
	label string
	open  chan struct{}
}

type request struct {
	targets   []string
	cancel    context.CancelFunc
	cancelled bool
	done      bool
	report    engine.Report
}

type commandError struct{ inputs string }

func (e *commandError) Error() string { return "cannot compile " + e.inputs }

// newWorld puts the jobs named in linked into a pool of one slot.
func newWorld(t *testing.T, slots int, linked ...string) *world {
	procs, percent := runtime.GOMAXPROCS(1), debug.SetGCPercent(-1)
	t.Cleanup(func() {
		runtime.GOMAXPROCS(procs)
		debug.SetGCPercent(percent)
	})
	w := &world{
		t: t, slots: map[string]int{plan.DefaultPool: slots, "link": 1},
		versions: map[string]int{}, broken: map[int]bool{},
		undoable: map[string]string{},

		files: map[string]string{}, whole: map[string]string{}, cache: map[artifact.Key]artifact.Set{},
		running: map[string]context.Context{}, runs: map[string]int{}, heard: map[string]int{},
		slow: func(string) bool { return false }, coin: func() bool { return false },
	}
	var jobs []*plan.Job
	for _, names := range [][]string{{"gen"}, {"lib", "gen"}, {"app", "lib"}, {"unit", "lib"}, {"docs"}} {
		job := &plan.Job{Name: names[0], Command: "make " + names[0], Needs: names[1:], Pool: plan.DefaultPool,
			Slots: 1, Sources: []string{names[0] + ".src"}, Outputs: []string{names[0] + ".out"}}
		for _, name := range linked {
			if name == job.Name {
				job.Pool = "link"
			}
		}
		jobs = append(jobs, job)
	}
	var err error
	if w.graph, err = graph.New(jobs); err != nil {
		t.Fatal(err)
	}
	w.engine, err = engine.New(engine.Options{
		Graph: w.graph, Pools: map[string]int{plan.DefaultPool: slots, "link": 1}, Workspace: w, Cache: w, Runner: w,
		OnRun: func(run engine.Run) { w.locked(func() { w.heard[run.Job]++ }) },
	})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func (w *world) locked(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

// The methods from here to Fingerprint are called with the lock held.

func (w *world) note(format string, args ...any) {
	w.trace = append(w.trace, fmt.Sprintf(format, args...))
}

func (w *world) breach(format string, args ...any) {
	if w.fault == "" {
		w.fault = fmt.Sprintf(format, args...)
	}
}

func (w *world) wait(label string) {
	g := &gate{label, make(chan struct{})}
	w.gates = append(w.gates, g)
	w.mu.Unlock()
	<-g.open
	w.mu.Lock()
}

// slowly lets a call take effect either before or after its delay.
func (w *world) slowly(label string, effect func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	slow := w.slow(label)
	late := slow && w.coin()
	if !late {
		effect()
	}
	if slow {
		w.wait(label)
	}
	if late {
		effect()
	}
}

func (w *world) inputs(job *plan.Job, upstream []*plan.Job) string {
	parts := []string{fmt.Sprintf("%s@%d", job.Name, w.versions[job.Name])}
	for _, other := range upstream {
		parts = append(parts, w.files[other.Name])
	}
	return job.Name + "(" + strings.Join(parts, ",") + ")"
}

var mention = regexp.MustCompile(`(\w+)@(\d+)`)

// oldest gives the oldest version of each source that went into a text.
func oldest(text string) map[string]int {
	found := map[string]int{}
	for _, m := range mention.FindAllStringSubmatch(text, -1) {
		version, _ := strconv.Atoi(m[2])
		if least, ok := found[m[1]]; !ok || version < least {
			found[m[1]] = version
		}
	}
	return found
}

func olderThan(text string, floor map[string]int) bool {
	for source, version := range oldest(text) {
		if version < floor[source] {
			return true
		}
	}
	return false
}

// write is never called for a job whose own command is running, unless a promise is broken.
func (w *world) write(name, text string) {
	for _, job := range w.graph.Jobs() {
		for _, used := range append(w.graph.Upstream(job), job) {
			if used.Name == name && w.running[job.Name] != nil {
				w.breach("promise 3: %s.out was written while the command of %s was running", name, job.Name)
			}
		}
	}
	w.files[name] = text
	if before, ok := w.undoable[name]; ok && text != torn {
		delete(w.undoable, name)
		if text == before {
			w.whole[name] = before
		}
	}
	if text != torn && text != "" {
		if !w.undone && olderThan(text, oldest(w.whole[name])) {
			w.breach("promise 1: %s.out went back from %s to %s", name, w.whole[name], text)
		}
		w.whole[name] = text
	}
}

func (w *world) Fingerprint(job *plan.Job, upstream []*plan.Job) (key artifact.Key, err error) {
	w.slowly("fingerprint "+job.Name, func() { key = artifact.Key(w.inputs(job, upstream)) })
	return key, nil
}

func (w *world) Capture(job *plan.Job) (artifact.Set, error) {
	files := artifact.Set{}
	w.slowly("capture "+job.Name, func() {
		if text := w.files[job.Name]; text != "" {
			files[job.Outputs[0]] = artifact.File{Mode: 0o644, Data: []byte(text)}
		}
	})
	return files, nil
}

func (w *world) Restore(job *plan.Job, files artifact.Set) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.write(job.Name, torn)
	if label := "restore " + job.Name; w.slow(label) {
		w.wait(label)
	}
	w.write(job.Name, string(files[job.Outputs[0]].Data))
	return nil
}

func jobOf(key artifact.Key) string {
	name, _, _ := strings.Cut(string(key), "(")
	return name
}

func (w *world) Get(key artifact.Key) (files artifact.Set, ok bool) {
	w.slowly("get "+jobOf(key), func() { files, ok = w.cache[key] })
	return files, ok
}

func (w *world) Put(key artifact.Key, files artifact.Set) {
	w.slowly("put "+jobOf(key), func() {
		if text := string(files[jobOf(key)+".out"].Data); text != string(key) {
			w.breach("promise 2: the cache was given %q for the key %s", text, key)
		}
		w.cache[key] = files
	})
}

func (w *world) Run(ctx context.Context, job *plan.Job) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	upstream := w.graph.Upstream(job)
	read := w.inputs(job, upstream)
	w.note("  %s starts", read)
	for _, other := range upstream {
		if text := w.files[other.Name]; text == "" || text == torn {
			w.breach("promise 3: the command of %s started when %s.out was not whole", job.Name, other.Name)
		}
		for _, need := range w.graph.Upstream(other) {
			if !strings.Contains(w.files[other.Name], w.files[need.Name]) {
				w.breach("promise 8: the command of %s started with %s beside %s", job.Name, w.files[other.Name], w.files[need.Name])
			}
		}
	}
	if w.slots[job.Pool]--; w.slots[job.Pool] < 0 {
		w.breach("pool %s ran more commands than it has slots", job.Pool)
	}
	w.write(job.Name, torn)
	w.runs[job.Name]++
	w.running[job.Name] = ctx

	w.wait("run " + job.Name)

	delete(w.running, job.Name)
	w.slots[job.Pool]++
	if w.coin() { // it read its source late
		read = w.inputs(job, upstream)
	}
	if ctx.Err() != nil && !w.coin() { // or else it finished before the signal came
		return ctx.Err()
	}
	if w.broken[oldest(read)[job.Name]] {
		return &commandError{read}
	}
	before := w.whole[job.Name]
	w.write(job.Name, read)
	if ctx.Err() != nil { // it was stopped, so promise 4 lets its output be taken back
		w.undoable[job.Name] = before
	}
	return nil
}

var (
	stacks = make([]byte, 4<<20)
	asleep = regexp.MustCompile(`^goroutine \d+ \[(chan |select|semacquire|sync\.)`)
)

// settle returns when every other goroutine is blocked, so nothing here depends on time.
func (w *world) settle() {
	w.t.Helper()
	for tries, busy := 0, true; busy; tries++ {
		if tries == 5000 {
			w.fail("the engine never comes to rest: it is polling or sleeping")
		}
		for i := 0; i < 20; i++ {
			runtime.Gosched()
		}
		busy = false
		for _, stack := range strings.Split(string(stacks[:runtime.Stack(stacks, true)]), "\n\n")[1:] {
			busy = busy || !asleep.MatchString(stack)
		}
	}
	w.expect(w.fault == "", w.fault)
}

func (w *world) fail(why string) {
	w.t.Helper()
	w.t.Fatalf("%s\nafter:\n%s", why, strings.Join(w.trace, "\n"))
}

func (w *world) expect(ok bool, why string) {
	w.t.Helper()
	if !ok {
		w.fail(why)
	}
}

func (w *world) edit(source string) (version int) {
	w.locked(func() {
		w.newest++
		w.versions[source], version = w.newest, w.newest
		w.note("edit %s@%d", source, version)
	})
	return version
}

func (w *world) undo(source string, version int) {
	w.locked(func() {
		w.versions[source], w.undone = version, true
		w.note("undo to %s@%d", source, version)
	})
}

func (w *world) build(targets ...string) *request {
	w.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	r := &request{targets: targets, cancel: cancel}
	floor := map[string]int{}
	w.locked(func() {
		w.builds = append(w.builds, r)
		w.note("build %v", targets)
		for source, version := range w.versions {
			floor[source] = version
		}
	})
	go func() {
		report, err := w.engine.Build(ctx, engine.Request{Targets: targets, KeepGoing: true})
		w.locked(func() {
			r.report, r.done = report, true
			w.note("  build %v returns", targets)
			if !r.cancelled {
				w.judge(report, err, floor)
			}
		})
	}()
	w.settle()
	return r
}

func (w *world) judge(report engine.Report, err error, floor map[string]int) {
	if err != nil {
		w.breach("promise 6: a build that was not cancelled gave %v", err)
	}
	for name, outcome := range report.Jobs {
		var failure *commandError
		basis := w.whole[name]
		switch {
		case outcome.Status == engine.Blocked:
			continue
		case errors.As(outcome.Err, &failure):
			basis = failure.inputs
		case !outcome.Status.OK() || basis == "":
			w.breach("promise 6: %s is %s (%v), through no fault of its command", name, outcome.Status, outcome.Err)
		}
		if !w.undone && olderThan(basis, floor) {
			w.breach("promise 1: %s is %s from %s, but the build began at %v", name, outcome.Status, basis, floor)
		}
	}
}

func (w *world) cancel(r *request) {
	w.t.Helper()
	w.locked(func() {
		r.cancelled = true
		w.note("cancel %v", r.targets)
	})
	r.cancel()
	w.settle()
	if len(w.gates) == len(w.running) {
		w.expect(r.done, "promise 6: a cancelled build has not returned")
	}
}

// open opens the gate at this place in the order of labels.
func (w *world) open(place int) {
	w.t.Helper()
	w.locked(func() {
		sort.SliceStable(w.gates, func(i, j int) bool { return w.gates[i].label < w.gates[j].label })
		g := w.gates[place]
		w.gates = append(w.gates[:place], w.gates[place+1:]...)
		w.note("%s ends", g.label)
		close(g.open)
	})
	w.settle()
}

// pass opens a gate that must have been reached.
func (w *world) pass(label string) {
	w.t.Helper()
	place, found := 0, false
	for _, g := range w.gates {
		if g.label < label {
			place++
		}
		found = found || g.label == label
	}
	w.expect(found, "promise 7: nothing has got as far as "+label)
	w.open(place)
}

// delay makes the next call with this label stop at a gate.
func (w *world) delay(label string) {
	w.slow = func(next string) bool {
		hit := next == label
		if hit {
			label = ""
		}
		return hit
	}
}

// drain opens gates until there are none, by when every build must have returned.
func (w *world) drain() {
	w.t.Helper()
	for opened := 0; len(w.gates) > 0; opened++ {
		w.expect(opened < 2000, "the work never ends")
		w.open(0)
	}
	for _, r := range w.builds {
		w.expect(r.done, fmt.Sprintf("build %v hangs", r.targets))
	}
	for name, text := range w.files {
		w.expect(text == w.whole[name], fmt.Sprintf("promise 4: %s.out was left as %q", name, text))
	}
}

// prepare builds the targets to the end.
func (w *world) prepare(targets ...string) {
	w.t.Helper()
	w.build(targets...)
	w.drain()
	w.runs, w.heard = map[string]int{}, map[string]int{}
}

func (w *world) current(name string) {
	w.t.Helper()
	for source, version := range oldest(w.files[name]) {
		w.expect(version == w.versions[source], "promise 1: "+name+".out is "+w.files[name])
	}
}

// finish drains, checks that one more build gets everything right, and closes the engine.
func (w *world) finish() {
	w.t.Helper()
	w.slow = func(string) bool { return false }
	w.drain()
	w.prepare()
	for _, job := range w.graph.Jobs() {
		w.current(job.Name)
	}
	closed := w.close()
	w.expect(*closed, "Close hangs")
}

func (w *world) close() (closed *bool) {
	w.t.Helper()
	closed = new(bool)
	go func() {
		w.engine.Close()
		w.locked(func() { *closed = true })
	}()
	w.settle()
	return closed
}
