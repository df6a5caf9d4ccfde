"""What a kind keeps apart from its class: its formulas and mistakes, or its way of drawing."""
