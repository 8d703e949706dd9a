"""Words that carry grammar more than subject. They stay searchable, but count for less in a query."""

_ENGLISH = """
    a about above after again all also am an and any are as at be because been before being below between
    both but by can could did do does doing during each few for from further had has have having he her here
    him his how i if in into is it its itself just may me might more most much must my no nor not of on once
    only or other our over own s same shall she should so some such t than that the their them then there
    these they this those through to too under until upon us very was we were what when where whether which
    while who whom whose why will with would you your
"""
# Particles, and the ways of asking a question, in Simplified form.
_CHINESE = """
    的 了 吗 呢 吧 啊 是 在 和 与 或 有 什 么 哪 谁 怎
    如何 怎么 怎样 什么 为什 为何 哪些 哪个 哪里 多少 请问 是否
"""

FUNCTION_WORDS = frozenset((_ENGLISH + _CHINESE).split())
