"""From typed text or sympy expressions to shaped trees."""
