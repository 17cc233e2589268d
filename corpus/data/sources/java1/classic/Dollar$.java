package classic;

/** Names from which the source file and the inner class are predicted wrongly. */
class Dollar$ {
    static class $In$side {
        public String toString() {
            return "inside ";
        }
    }

    public String toString() {
        return "dollar ";
    }
}
