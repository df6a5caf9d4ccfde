"""Steps, and the arithmetics in which they run. It knows nothing of trees."""
