"""The Document Index Graph of Hammouda and Kamel (2004), and the similarity built on it."""
