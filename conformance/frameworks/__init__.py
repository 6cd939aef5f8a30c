"""All that is known about each framework, and how to run a request on one."""
