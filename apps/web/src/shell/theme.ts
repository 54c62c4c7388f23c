import { createTheme, type CSSVariablesResolver } from '@mantine/core';

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  fontFamilyMonospace: "'JetBrains Mono Variable', ui-monospace, monospace",
  fontSizes: { xs: '0.75rem', sm: '0.8125rem', md: '0.875rem', lg: '1rem', xl: '1.25rem' },
  headings: { fontWeight: '600' },
  primaryColor: 'indigo',
  primaryShade: 8,
  defaultRadius: 6,
  cursorType: 'pointer',
  respectReducedMotion: true,
  colors: {
    dark: [
      '#dfe3ea',
      '#bcc3cf',
      '#9ba4b4',
      '#6b7485',
      '#363c48',
      '#2a2f39',
      '#1f232b',
      '#16191f',
      '#111318',
      '#0b0d11',
    ],
  },
  components: {
    Tooltip: {
      defaultProps: {
        multiline: true,
        maw: 340,
        openDelay: 250,
        fz: 'xs',
        events: { hover: true, focus: true, touch: false },
      },
    },
    Modal: { defaultProps: { closeButtonProps: { 'aria-label': 'Close' } } },
  },
});

/** Mantine's own secondary text falls short of WCAG AA contrast. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-text': '#1c2128',
    '--mantine-color-dimmed': '#59626f',
    '--mantine-color-placeholder': '#6a7380',
    '--mantine-color-error': '#b4232c',
    '--mantine-color-default-border': '#d5dae1',
  },
  dark: {
    '--mantine-color-placeholder': '#9ba4b4',
    '--mantine-color-error': '#ff9492',
    '--mantine-color-anchor': '#91a7ff',
  },
});
