import AxeBuilder from '@axe-core/playwright'
import { expect, test, type Page } from '@playwright/test'

/** axe finds nothing serious in either theme. With a name, a picture of each is kept in the test's results. */
export async function audit(page: Page, picture?: string) {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme })
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme)
    // The other mode opens a second page, which Electron cannot do.
    // The colours that a program chooses for its terminal are not the window's doing.
    const { violations } = await new AxeBuilder({ page }).exclude('.xterm-rows').setLegacyMode().analyze()
    if (picture) await page.screenshot({ path: test.info().outputPath(`${picture}-${colorScheme}.png`) })
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
    expect(
      serious.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${colorScheme} ${id}: ${html} ${failureSummary}`),
      ),
    ).toEqual([])
  }
  expect(
    await page
      .getByRole('banner', { includeHidden: true })
      .evaluate((bar) => bar.scrollWidth - bar.clientWidth),
  ).toBe(0)
}
