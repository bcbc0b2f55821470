"""Reading scripts: what each number in a controller is used for."""
