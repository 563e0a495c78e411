package engine_test

import (
	"math/rand"
	"runtime"
	"testing"

	"kiln/internal/engine"
)

func TestARebuildOutlastsAStoppedCommand(t *testing.T) {
	for _, edited := range []bool{false, true} {
		w := newWorld(t, 4)
		w.cancel(w.build("gen"))
		w.expect(w.running["gen"].Err() != nil, "promise 5: a command that no build needs was not stopped")
		if edited {
			w.edit("gen")
		}
		w.cancel(w.build("gen"))
		last := w.build("gen")
		w.drain()
		w.expect(last.report.OK, "promise 6: the last build failed")
		w.expect(w.runs["gen"] == 2, "promise 5: a command ran for a build that was cancelled while it waited")
		w.finish()
	}
}

func TestARebuildOutlastsASlowRollback(t *testing.T) {
	w := newWorld(t, 4)
	w.prepare("gen")
	w.edit("gen")
	w.cancel(w.build("gen"))
	w.delay("restore gen")
	w.pass("run gen")
	w.build("lib")
	w.finish()
}

func TestAnInputIsNotRewrittenUnderACommand(t *testing.T) {
	for _, source := range []string{"lib", "gen"} {
		for _, cached := range []bool{false, true} {
			w := newWorld(t, 4)
			w.prepare("lib")
			w.edit(source)
			w.prepare("lib")
			w.build("app")
			if cached {
				w.undo(source, 0)
			} else {
				w.edit(source)
			}
			w.build(source)
			w.drain()
			w.current(source)
			w.finish()
		}
	}
}

func TestAQueuedCommandGetsWholeInputs(t *testing.T) {
	for _, source := range []string{"lib", "gen"} {
		w := newWorld(t, 4, "app", "docs")
		w.prepare("lib")
		w.build("docs")
		w.build("app")
		w.edit(source)
		rebuild := w.build(source)
		w.pass("run docs")
		w.cancel(rebuild)
		w.finish()
	}
}

func TestASecondBuildTakesOverARun(t *testing.T) {
	w := newWorld(t, 4)
	w.prepare("lib")
	first := w.build("app")
	second := w.build("app")
	w.cancel(first)
	w.expect(w.running["app"].Err() == nil, "promise 5: a command was stopped though a build needs it")
	w.pass("run app")
	w.expect(second.report.OK && w.runs["app"] == 1 && w.heard["app"] == 1, "promise 5: the run was not shared")
	w.finish()
}

func TestAFailureIsShared(t *testing.T) {
	w := newWorld(t, 4)
	w.prepare("lib")
	w.broken[w.edit("app")] = true
	first, second := w.build("app"), w.build("app")
	w.drain()
	w.expect(!first.report.OK && !second.report.OK, "a build passed though its command failed")
	w.expect(w.runs["app"] == 1 && w.heard["app"] == 1, "promise 5: the run was not shared")
	w.edit("app")
	w.finish()
}

func TestReadersOfOneFileRunSideBySide(t *testing.T) {
	w := newWorld(t, 4)
	w.prepare("lib")
	w.build("app")
	w.expect(w.build("lib").done, "promise 7: a fresh job waits for a command that only reads it")
	w.build("unit")
	w.pass("run unit")
	w.finish()
}

func TestAWaitingJobHoldsNoSlot(t *testing.T) {
	for _, source := range []string{"app", "lib", "gen"} {
		w := newWorld(t, 2)
		w.prepare("lib")
		w.cancel(w.build("app"))
		w.edit(source)
		w.build("app")
		w.build("docs")
		w.pass("run docs")
		w.finish()
	}
}

func TestTheCacheNeedsNoSlot(t *testing.T) {
	w := newWorld(t, 1)
	w.prepare("app")
	w.edit("lib")
	w.prepare("app")
	w.build("docs")
	w.undo("lib", 0)
	r := w.build("app")
	w.expect(r.done, "promise 7: a cached job waits for a slot")
	w.expect(r.report.Jobs["gen"].Status == engine.Fresh, "gen should be fresh")
	w.expect(r.report.Jobs["app"].Status == engine.Restored, "app should be restored")
	w.finish()
}

func TestACancelledJobGivesUpItsPlace(t *testing.T) {
	w := newWorld(t, 4)
	w.prepare("lib")
	w.build("app")
	w.edit("lib")
	waiting := w.build("lib")
	w.undo("lib", 0)
	w.build("unit")
	w.cancel(waiting)
	w.pass("run unit")
	w.finish()
}

func TestASlowCallHoldsUpNoOtherJob(t *testing.T) {
	for _, call := range []string{"fingerprint", "get", "capture", "put"} {
		w := newWorld(t, 2)
		w.delay(call + " gen")
		w.build("gen")
		if w.running["gen"] != nil {
			w.pass("run gen")
		}
		r := w.build("docs")
		w.pass("run docs")
		w.expect(r.done, "promise 7: docs waits for a slow "+call+" of gen")
		w.finish()
	}
}

func TestABuildAfterAnEditGetsTheEdit(t *testing.T) {
	for _, broken := range []bool{false, true} {
		for _, source := range []string{"app", "gen"} {
			w := newWorld(t, 4)
			w.prepare("lib")
			w.broken[w.edit("app")] = broken && source == "app"
			w.build("app")
			w.edit(source)
			r := w.build("app")
			w.drain()
			w.expect(r.report.OK, "promise 1: the build reports a failure from before it began")
			w.current("app")
			w.finish()
		}
	}
}

func TestAnOutdatedRunIsNotKeptAlive(t *testing.T) {
	w := newWorld(t, 4)
	first := w.build("gen")
	w.edit("gen")
	w.build("gen")
	w.cancel(first)
	w.expect(w.running["gen"].Err() != nil, "promise 5: a command that no build needs was not stopped")
	w.finish()
}

func TestBuildsAfterAnEditShareTheNextRun(t *testing.T) {
	w := newWorld(t, 4)
	w.build("gen")
	w.edit("gen")
	second, third := w.build("gen"), w.build("gen")
	w.pass("run gen")
	w.cancel(second)
	w.drain()
	w.expect(third.report.OK && w.runs["gen"] == 2, "promise 5: the run was not shared")
	w.finish()
}

// The edit is made before the command starts, so it is not the case that the limit excuses.
func TestAnEditInTheQueueIsUndoneDuringTheRun(t *testing.T) {
	for _, obstacle := range []string{"docs", "gen"} {
		w := newWorld(t, 1)
		w.cancel(w.build(obstacle))
		w.build("gen")
		w.edit("gen")
		w.pass("run " + obstacle)
		w.undo("gen", 0)
		w.build("gen")
		w.drain()
		w.current("gen")
		w.finish()
	}
}

func TestASlowCacheHitDoesNotOverwriteNewerWork(t *testing.T) {
	w := newWorld(t, 4)
	w.prepare("gen")
	w.locked(func() { w.files["gen"], w.whole["gen"] = "", "" }) // someone cleans the folder
	w.delay("get gen")
	w.build("gen")
	w.edit("gen")
	w.build("lib")
	if w.running["gen"] != nil {
		w.pass("run gen")
	}
	w.drain()
	w.current("gen")
	w.current("lib")
	w.finish()
}

func TestCloseWaitsForStoppedCommands(t *testing.T) {
	w := newWorld(t, 4)
	w.cancel(w.build("gen"))
	w.cancel(w.build("gen"))
	closed := w.close()
	w.expect(!*closed, "Close returned while a command was running")
	w.drain()
	w.expect(*closed, "Close hangs")
}

// storm plays one seeded mix of edits, builds, cancellations and delays.
func storm(t *testing.T, seed int64) {
	random := rand.New(rand.NewSource(seed))
	w := newWorld(t, 1+random.Intn(3), "app", "docs")
	if seed%4 != 0 {
		w.prepare("lib")
	}
	delays := []int{0, 15, 40}[seed%3]
	w.slow = func(string) bool { return random.Intn(100) < delays }
	w.coin = func() bool { return random.Intn(3) == 0 }
	names := []string{"gen", "lib", "lib", "app", "app", "unit", "docs"}
	for turn := 0; turn < 50; turn++ {
		var live []*request
		for _, r := range w.builds {
			if !r.done && !r.cancelled {
				live = append(live, r)
			}
		}
		name := names[random.Intn(len(names))]
		switch roll := random.Intn(100); {
		case roll < 15:
			w.broken[w.edit(name)] = random.Intn(6) == 0
		case roll < 40 && len(live) < 4:
			w.build(name)
		case roll >= 92 && len(live) > 0:
			w.cancel(live[random.Intn(len(live))])
		case len(w.gates) > 0:
			w.open(random.Intn(len(w.gates)))
		}
	}
	w.broken = map[int]bool{}
	w.finish()
}

func TestStormsOfEditsBuildsAndCancellations(t *testing.T) {
	for seed := int64(0); seed < 120; seed++ {
		storm(t, seed)
		runtime.GC()
	}
}
