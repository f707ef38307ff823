// SPDX-License-Identifier: GPL-2.0-only
#include <linux/module.h>

#include "rxe.h"

/* A digit for each condition: 0 for none of its mutants, or 1 to 3. */
static char chosen[SITES];

/* Whether each mutant would have changed its condition since `chosen` was set. */
static bool reached[3 * SITES];

bool rxe_condition(int site, bool value, bool equal)
{
	char kind = READ_ONCE(chosen[site]);

	reached[3 * site + value] = true;
	if (equal)
		reached[3 * site + 2] = true;
	if (kind == '1' || kind == '2')
		return kind == '1';
	return value != (kind == '3' && equal);
}

/* The digits that are left out are 0. */
static int choose(const char *digits, const struct kernel_param *parameter)
{
	int site;

	for (site = 0; site < SITES; site++)
		WRITE_ONCE(chosen[site], *digits ? *digits++ : '0');
	memset(reached, 0, sizeof(reached));
	return 0;
}

/* An octal digit for each condition. */
static int show_reached(char *buffer, const struct kernel_param *parameter)
{
	int site;

	BUILD_BUG_ON(SITES >= PAGE_SIZE);
	for (site = 0; site < SITES; site++)
		buffer[site] = '0' + reached[3 * site] + 2 * reached[3 * site + 1] + 4 * reached[3 * site + 2];
	return SITES;
}

static const struct kernel_param_ops mutants_ops = { .set = choose, .get = show_reached };
module_param_cb(mutants, &mutants_ops, NULL, 0644);
