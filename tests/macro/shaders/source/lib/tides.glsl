float tide() { return 0.5; }
