package dialogs

func command(prompt Prompt) (program, error) { return alertProgram("/usr/bin/osascript", prompt) }

func interpret(prompt Prompt, output string, status int) (Result, error) {
	return formResult(prompt, "osascript", output, status)
}
