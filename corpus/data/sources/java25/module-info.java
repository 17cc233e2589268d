module modern {
    requires static java.logging;
    exports modern;
    opens modern to java.logging;
    uses java.lang.Runnable;
    provides java.lang.Runnable with modern.Edition;
}
