/** Where the project lives on GitHub. A release writes it into the install scripts and the Homebrew formula. */
export const repository = "handback-dev/handback";
export const repositoryUrl: string = `https://github.com/${repository}`;
export const homebrewTap: string = `${repository.split("/")[0]}/homebrew-tap`;
