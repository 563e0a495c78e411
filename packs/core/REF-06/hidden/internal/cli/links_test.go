package cli_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
)

func (s *site) relink(name, target string) {
	s.Helper()
	s.must(os.RemoveAll(s.at(name)))
	s.link(name, target)
}

func TestAProjectMayBeReachedThroughALink(t *testing.T) {
	onBothDisks(t, func(s *site) {
		s.link("../../desk/work", s.at("."))
		s.dir = "/far/desk/work"
		s.put("Kilnfile", "include ../beside/more\njob a\n in ../beside/x\n out out/a\n run make")
		s.put("../beside/more", named("b"))
		s.put("../../desk/beside/x", "1")
		s.says("order", "b\na\n")
		s.says("build a", "built a\n")
		s.put("../beside/x", "no source")
		s.says("build a", "fresh a\n")
		s.put("../../desk/beside/x", "2")
		s.says("build a", "built a\n")
		s.must(os.RemoveAll(s.at("out")))
		s.says("build a", "restored a\n")
		s.says("hold a", "")
		s.says("prune -bytes 0 -runs 0", "removed 2 cache entries and 2 runs\n")
	})
}

func TestAnAbsoluteIncludeIsNotCleaned(t *testing.T) {
	onBothDisks(t, func(s *site) {
		s.put("../lib/v2/x", "")
		s.put("../lib/rules", named("rules"))
		s.put("rules", named("decoy"))
		s.link("/../../../hop", s.at("../lib/v2"))
		s.link("../../../rules", s.at("rules"))
		name := "/hop/..//./rules"
		if s.local {
			name = s.root + name
		}
		s.put("Kilnfile", "include "+name)
		s.says("order", "rules\n")
	})
}

func TestACommandMayChangeLinks(t *testing.T) {
	onBothDisks(t, func(s *site) {
		s.put("Kilnfile", "job a\n in src/x\n out out/a\n run make")
		s.put("one/x", "1")
		s.put("two/x", "2")
		s.put("out/a", "old")
		s.put("../bulk/keep", "")
		s.link("src", "one")
		s.during = func() {
			s.relink("src", "two")
			s.relink("out", "../bulk")
		}
		s.says("build", "built a\n")
		if kept := s.files(".kiln/cache"); kept != nil {
			s.Errorf("a run whose source changed was cached as %v", kept)
		}
		s.during = func() {
			s.must(os.Remove(s.at("out")))
			s.must(os.Remove(s.at("../bulk/a")))
			s.relink(".kiln", "../bulk")
		}
		s.says("build", "built a\n")
		s.says("build", "fresh a\n")
		s.says("history", "2024-03-01T12:00:00Z a, try 1: ok\n")
	})
}

func TestAServerSeesLinksChange(t *testing.T) {
	onBothDisks(t, func(s *site) {
		s.put("Kilnfile", "job a\n in src/x\n out out/a\n run make")
		for _, version := range []string{"one", "two"} {
			s.put(version+"/x", version)
			s.put("../"+version+"/keep", "")
			s.relink("src", version)
			s.relink("out", "../one")
			s.says("build", "built a\n")
		}
		changes := []func(){
			func() { s.relink("out", "../two") },
			func() { s.relink("src", "one"); s.must(os.Remove(s.at("out/a"))) },
			func() { s.relink(".kiln/cache", "../../two") },
			func() { s.put("three/x", "three"); s.relink("src", "three") },
		}
		from, to := io.Pipe()
		ended := make(chan bool, len(changes)+1)
		s.stdin, s.printed = from, func(text string) {
			if strings.HasSuffix(text, " done\n") || strings.HasSuffix(text, "the build failed\n") {
				ended <- true
			}
		}
		go func() {
			defer to.Close()
			for i, change := range changes {
				fmt.Fprintln(to, "build", i)
				<-ended
				change()
			}
			fmt.Fprintln(to, "build last")
		}()
		s.says("serve", "0 fresh a\n0 done\n1 restored a\n1 done\n2 restored a\n2 done\n3 built a\n3 done\nlast built a\nlast done\n")
	})
}

func TestARestoreReplacesLinksBetweenOutputs(t *testing.T) {
	onBothDisks(t, func(s *site) {
		s.put("Kilnfile", "job a\n out first second\n run make\njob b\n needs a\n run make")
		s.says("build", "built a\nbuilt b\n")
		s.put("other", "other")
		s.relink("first", "other")
		s.relink("second", "first")
		s.says("build", "restored a\nfresh b\n")
		s.mode("first", 0o755)
		s.mode("second", 0o755)
		s.mode("other", 0o660)
	})
}

// trips counts the calls of some commands, in a project with this many of each kind of file.
// Depth lengthens the way to the project, to its state, and to the files within it.
func trips(t *testing.T, depth, count int) map[string]int {
	s := newSite(t, false)
	down := strings.Repeat("d/", depth)
	s.link("../../"+down+"work", s.at("."))
	s.dir = "/far/" + down + "work"
	s.put("../store/"+down+"tree/keep", "")
	s.put("../state/"+down+"keep", "")
	s.link("in", "../store/"+down)
	s.link(".kiln", "../state/"+down)
	at := "in/" + down

	var includes, listed, outputs string
	for i := 0; i < count; i++ {
		for _, name := range []string{"tree/%d", "tree/sub%d/x", "flat/%d.c", "nest/%d/x.c", "list/%d", "parts/%d.kiln", "single/%d"} {
			s.put(at+fmt.Sprintf(name, i), "")
		}
		includes += fmt.Sprintf("include %ssingle/%d\n", at, i)
		listed += fmt.Sprintf(" %slist/%d", at, i)
		outputs += fmt.Sprintf(" %sout/%d %sout/sub%d/x", at, i, at, i)
		s.put(fmt.Sprintf(".kiln/cache/%02x/%x.entry", i, sha256.Sum256(nil)), "old")
	}
	costs := map[string]int{}
	measure := func(what, line, want string) {
		t.Helper()
		s.says(line, want)
		costs[what] = len(s.calls)
	}
	measure("pruning", "prune -bytes 0", fmt.Sprintf("removed %d cache entries and 0 runs\n", count))
	for what, text := range map[string]string{"including by pattern": "include " + at + "parts/*\n", "including by name": includes} {
		s.put("Kilnfile", text)
		measure(what, "order", "")
	}
	for what, patterns := range map[string]string{
		"walking": at + "tree", "matching": at + "flat/*.c " + at + "nest/*/x.c", "reading listed sources": listed,
	} {
		s.must(os.RemoveAll(s.at(".kiln/cache")))
		s.put("Kilnfile", "job a\n run make\n in "+patterns)
		measure(what, "build", "built a\n")
	}
	s.put("Kilnfile", "job a\n run make\n out"+outputs+"\njob b\n needs a\n run make")
	measure("reading outputs", "build", "built a\nbuilt b\n")
	s.must(os.RemoveAll(s.at(at + "out")))
	measure("restoring", "build a", "restored a\n")
	return costs
}

func TestOneMoreFileCostsTheSameAtAnyDepth(t *testing.T) {
	const few, more = 2, 6
	nearFew, nearMore, farFew, farMore := trips(t, 1, few), trips(t, 1, few+more), trips(t, 7, few), trips(t, 7, few+more)
	for what := range nearFew {
		// One call a file is allowed for chance. Looking up even one path again would take six.
		near, far := nearMore[what]-nearFew[what], farMore[what]-farFew[what]
		if far > near+more {
			t.Errorf("%s: more files took %d more calls in a shallow project, and %d in a deep one", what, near, far)
		}
	}
}
