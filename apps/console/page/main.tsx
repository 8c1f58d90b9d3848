import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { queryClient } from './api.ts'
import { App } from './app.tsx'
import { watchForToken } from './token.ts'
import './styles/base.css'
import './styles/layout.css'
import './styles/parts.css'
import './styles/views.css'

watchForToken(() => queryClient.invalidateQueries())

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
)
