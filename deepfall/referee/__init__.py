"""Between the narrator and the screen: reads a reply, applies what is legal, and holds back what is not."""
