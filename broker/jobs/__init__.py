"""What becomes of a request: the tasks that workers do for it, and the result that their replies make."""
