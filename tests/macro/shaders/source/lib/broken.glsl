// The mistake is on the third line.
float broken() {
    return nothing;
}
