package environ

import "slices"

// Names lists the desktop's variables, for clients that pass on only what they are told to.
func Names() []string { return slices.Clone(names) }
