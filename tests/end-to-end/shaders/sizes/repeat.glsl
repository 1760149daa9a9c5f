// Each macro repeats ONE(name), with so many different names.
#define TEN(n) ONE(n##a) ONE(n##b) ONE(n##c) ONE(n##d) ONE(n##e) ONE(n##f) ONE(n##g) ONE(n##h) ONE(n##i) ONE(n##j)
#define FIFTY(n) TEN(n##a) TEN(n##b) TEN(n##c) TEN(n##d) TEN(n##e)
#define HUNDRED(n) FIFTY(n##a) FIFTY(n##b)
#define FIVE_HUNDRED(n) HUNDRED(n##a) HUNDRED(n##b) HUNDRED(n##c) HUNDRED(n##d) HUNDRED(n##e)
#define THOUSAND(n) FIVE_HUNDRED(n##a) FIVE_HUNDRED(n##b)
