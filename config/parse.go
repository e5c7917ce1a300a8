package config

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"

	"traybridge/internal/i18n"
)

// parser turns the text of one file into Settings.
type parser struct {
	path     string
	warnings []error
}

// parse checks the whole of a file's text. A value that the environment overrides
// is checked too, so that a file is good or broken whoever reads it.
func parse(text, path string) (*Settings, *mistake) {
	document, problem := parseDocument(text)
	if problem != nil {
		return nil, problem
	}
	entries, problem := flatten(document.Content[0], "", nil)
	if problem != nil {
		return nil, problem
	}
	p := &parser{path: path}
	settings := &Settings{origins: map[string]Origin{}}
	for _, field := range settings.fields() {
		_ = field.assign(textNode(field.Default), "") // a test holds the defaults valid
	}
	if problem := p.apply(settings, entries, projectsKey); problem != nil {
		return nil, problem
	}
	p.override(settings)
	if projects := findEntry(entries, projectsKey); projects != nil {
		if problem := p.addProjects(settings, projects.value); problem != nil {
			return nil, problem
		}
	}
	settings.warnings = p.warnings
	settings.foreign = len(entries) > 0 && !slices.ContainsFunc(entries, func(e entry) bool {
		return e.key == projectsKey || fieldIndex(e.key) >= 0
	})
	return settings, nil
}

func (p *parser) warn(line int, cause error) {
	p.warnings = append(p.warnings, (&mistake{line, cause}).in(p.path, "config.ignored"))
}

// apply stores the file's entries, but for the one key that the caller reads itself.
func (p *parser) apply(settings *Settings, entries []entry, except string) *mistake {
	fields, inProject := settings.fields(), settings.global != nil
	for _, e := range entries {
		if e.key == except {
			continue
		}
		at := fieldIndex(e.key)
		if at < 0 {
			p.warn(e.line, unknownKey(e.key))
			continue
		}
		field := fields[at]
		if err := field.checkScope(inProject); err != nil {
			p.warn(e.line, err)
			continue
		}
		if isNull(e.value) {
			continue
		}
		overridden := settings.origins[e.key].Variable != ""
		if overridden {
			field = new(Settings).fields()[at]
		}
		if err := field.assign(e.value, filepath.Dir(p.path)); err != nil {
			if exact, located := errors.AsType[*mistake](err); located {
				return exact
			}
			return &mistake{e.line, err}
		}
		if !overridden {
			settings.origins[e.key] = Origin{Line: e.line, Project: inProject}
		}
	}
	if buttons, stray := findEntry(entries, "visible_buttons"), settings.strayButton(); buttons != nil && stray != "" {
		p.warn(buttons.line, i18n.NewError("config.stray_button", "value", quoted(stray)))
	}
	return nil
}

func (f Field) checkScope(inProject bool) error {
	switch {
	case inProject && !f.PerProject:
		return i18n.NewError("config.global_only", "key", f.Key)
	case !inProject && f.ProjectOnly:
		return i18n.NewError("config.project_only", "key", f.Key)
	}
	return nil
}

// override applies the environment. viper is not safe to share, so each load has its own.
func (p *parser) override(settings *Settings) {
	environment := viper.New()
	for at, field := range settings.fields() {
		variables := field.Variables()
		if len(variables) == 0 {
			continue
		}
		environment.MustBindEnv(append([]string{field.Key}, variables...)...)
		if !environment.IsSet(field.Key) {
			continue
		}
		variable := variables[slices.IndexFunc(variables, func(name string) bool { return os.Getenv(name) != "" })]
		value, err := field.node(environment.GetString(field.Key))
		if err == nil {
			err = new(Settings).fields()[at].assign(value, "")
		}
		if err != nil {
			p.warnings = append(p.warnings, i18n.NewError("config.bad_variable", "variable", variable, "cause", err))
			continue
		}
		_ = field.assign(value, filepath.Dir(p.path))
		settings.origins[field.Key] = Origin{Variable: variable}
	}
}

func (p *parser) addProjects(global *Settings, list *yaml.Node) *mistake {
	if list.Kind != yaml.SequenceNode && !isNull(list) {
		return mistakeAt(list.Line, "config.want_projects")
	}
	type listed struct {
		folder string
		info   os.FileInfo
		line   int
	}
	var earlier []listed
	for _, item := range list.Content {
		entries, problem := flatten(resolve(item), "", nil)
		if problem != nil {
			return problem
		}
		folder := projectPath(resolve(item))
		if !filepath.IsAbs(folder) {
			return mistakeAt(item.Line, "config.want_projects")
		}
		// Only a warning: a symlink made later must not break a file that was good.
		info := statLocal(folder)
		if at := slices.IndexFunc(earlier, func(other listed) bool { return other.folder == folder || os.SameFile(other.info, info) }); at >= 0 {
			p.warn(item.Line, i18n.NewError("config.project_twice", "value", folder, "first", earlier[at].line))
			continue
		}
		earlier = append(earlier, listed{folder, info, item.Line})

		project := *global
		project.global, project.projects, project.origins = global, nil, maps.Clone(global.origins)
		project.Project.Path = folder
		if problem := p.apply(&project, entries, "path"); problem != nil {
			return problem
		}
		project.showOwnReplies()
		global.projects = append(global.projects, &project)
	}
	return nil
}

func projectPath(project *yaml.Node) string {
	for name, value := range pairs(project) {
		if normalKey(name.Value) == "path" {
			return filepath.Clean(expandHome(value.Value))
		}
	}
	return ""
}
