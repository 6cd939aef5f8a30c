"""The terminal, HTML, Markdown and JUnit views of a run."""
