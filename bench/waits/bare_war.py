"""The yardstick for `war simulate`: two players and the default rules, as anyone would write it.

Takes the number of games and a seed. Prints the mean number of rounds, and their deviation.
"""

import random
import statistics
import sys


def play() -> int:
    deck = list(range(2, 15)) * 4
    random.shuffle(deck)
    ann, bo = deck[:26], deck[26:]
    rounds = 0
    while ann and bo:
        anns, bos = [ann.pop(0)], [bo.pop(0)]
        while anns[-1] == bos[-1] and (ann or bo):  # Three down and one up, or the last card.
            anns += ann[:4]
            bos += bo[:4]
            del ann[:4], bo[:4]
        pot = anns + bos
        random.shuffle(pot)
        if anns[-1] > bos[-1]:
            ann += pot
        elif anns[-1] < bos[-1]:
            bo += pot
        else:
            ann, bo = pot[::2], pot[1::2]
        rounds += 1
    return rounds


if __name__ == "__main__":
    games, seed = map(int, sys.argv[1:])
    random.seed(seed)
    lengths = [play() for _ in range(games)]
    print(statistics.fmean(lengths), statistics.stdev(lengths))
