// Inlining gives a SourceDebugExtension; the metadata annotation holds binary strings.
package inlined

sealed class Token {
    data class Word(val text: String) : Token()

    object End : Token()

    companion object {
        inline fun <T> twice(make: (Int) -> T): List<T> = listOf(make(0), make(1))
    }
}

fun main() {
    val tokens = Token.twice { if (it == 0) Token.Word("first") else Token.End }
    val counter = object : Runnable {
        override fun run() = println(tokens.filterIsInstance<Token.Word>().map { it.text })
    }
    counter.run()
}
