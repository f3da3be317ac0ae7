import { expect, onTestFinished } from 'vitest'
import { startGitHub } from './github.ts'
import { addProject, startSpinney } from './project.ts'
import { createRepository } from './repository.ts'

/** A project whose `origin` is on the GitHub stand-in. The test fails if a request broke GitHub's schemas. */
export async function startOnGitHub(files?: Record<string, string>, env = (github) => github.env) {
  const github = await startGitHub()
  onTestFinished(() => {
    github.stop()
    expect(github.violations).toEqual([])
  })
  const spinney = startSpinney({ ...process.env, ...env(github) })
  const project = await addProject(spinney, github.model.host(createRepository(files)))
  const failure = async (...args: string[]) => (await spinney.json(...args)).error
  return { ...project, github, model: github.model, failure }
}
