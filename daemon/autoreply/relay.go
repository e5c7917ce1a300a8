package autoreply

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"traybridge/config"
	"traybridge/internal/i18n"
)

const importedFrom = "# Relay: "

// FindRelay returns the folders of Relay, a tool with the same rule files, that hold any rule.
func FindRelay() []string {
	base, err := os.UserConfigDir()
	if err != nil {
		return nil
	}
	folders := []string{
		filepath.Join(base, "relay-mcp"),
		filepath.Join(base, "com.relay.relay-mcp"),
		filepath.Join(base, "relay", "relay-mcp", "config"), // its place on Windows
	}
	return slices.DeleteFunc(folders, func(folder string) bool {
		return Count(filepath.Join(folder, OneShotFile))+Count(filepath.Join(folder, LoopFile)) == 0
	})
}

// NotImported returns those of FindRelay's folders that Import has not brought into dir.
func NotImported(dir string) []string {
	ours := readRules(filepath.Join(dir, OneShotFile), nil).text + readRules(filepath.Join(dir, LoopFile), nil).text
	return slices.DeleteFunc(FindRelay(), func(folder string) bool { return strings.Contains(ours, importedFrom+folder) })
}

// Imported says what Import did.
type Imported struct {
	OneShot, Loop int
	// Skipped holds the lines that are not rules.
	Skipped []error
}

// Import adds the rules of another folder to those in dir, but for the ones that are
// there already. It pauses all rules first, so that none fires unseen.
func Import(from, dir string) (Imported, error) {
	var imported Imported
	found := false
	for _, file := range []struct {
		name  string
		count *int
	}{{OneShotFile, &imported.OneShot}, {LoopFile, &imported.Loop}} {
		source := filepath.Join(from, file.name)
		if _, err := os.Stat(source); err != nil {
			continue
		}
		found = true
		theirs := readRules(source, nil)
		imported.Skipped = append(imported.Skipped, theirs.problems...)
		var err error
		if *file.count, err = addRules(theirs.rules, from, dir, file.name); err != nil {
			return imported, err
		}
	}
	if !found {
		return imported, i18n.NewError("import.no_files", "path", from)
	}
	return imported, nil
}

func addRules(rules []rule, from, dir, name string) (added int, err error) {
	if err := seedFiles(dir); err != nil {
		return 0, err
	}
	path := filepath.Join(dir, name)
	ours := readRules(path, nil)
	if ours.text == "" && len(ours.problems) > 0 {
		return 0, ours.problems[0]
	}
	present := map[rule]int{}
	for _, known := range ours.rules {
		present[known]++
	}
	var addition strings.Builder
	addition.WriteString("\n" + importedFrom + strings.NewReplacer("\n", " ", "\r", " ").Replace(from) + "\n")
	for _, candidate := range rules {
		if present[candidate]--; present[candidate] < 0 {
			addition.WriteString(candidate.String() + "\n")
			added++
		}
	}
	if added == 0 {
		return 0, nil
	}
	if err := SetPaused(dir, true); err != nil {
		return 0, err
	}
	return added, config.WriteText(path, ours.text+withEndingsOf(ours.text, addition.String()))
}
