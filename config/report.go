package config

import "traybridge/internal/i18n"

// Report is the settings as `config get` shows them. It comes from the daemon when
// one runs, because the daemon's environment is the one that counts.
type Report struct {
	Values  map[string]any    `json:"values"`
	Text    map[string]string `json:"text"`
	Origins map[string]Origin `json:"origins"`
	// Problems are causes, each with its hint on a second line.
	Problems []string `json:"problems"`
}

// Report describes a project's settings, or the global ones. problem is Load's error.
func (s *Settings) Report(project string, problem error) Report {
	chosen := s.For(project)
	report := Report{Values: chosen.Values(), Text: map[string]string{}, Origins: chosen.origins}
	for key, value := range report.Values {
		report.Text[key] = Format(value)
	}
	problems := s.Warnings()
	if problem != nil && (len(problems) == 0 || problem.Error() != problems[0].Error()) {
		problems = []error{problem}
	}
	for _, each := range problems {
		report.Problems = append(report.Problems, i18n.Current().Describe(each))
	}
	return report
}
